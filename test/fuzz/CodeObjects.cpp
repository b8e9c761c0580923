// Device images: AMD code objects and their bundles, and NVIDIA cubins.
#include "Fuzz.h"
#include "symbols/CodeObject.h"
#include "symbols/Cubin.h"
#include "symbols/DeviceImage.h"

static void fuzz(std::string_view Input) {
  using namespace ompxray;
  const CodeObject Amd = readCodeObject(bytesOf(Input));
  require(Amd.Image.size() <= Input.size() &&
          (Amd.Problem.empty() || Amd.Kernels.empty()));
  const DeviceImage Kind = inspectDeviceImage(bytesOf(Input));
  require(!Kind.HasCuda13Format || Kind.Target == "NVIDIA GPU");
  Cubin Nvidia(bytesOf(Input));
  for (const Cubin::Entry &Symbol : Nvidia.symbols())
    if (Symbol.IsCode)
      Nvidia.placeAt(Symbol.Section, Symbol.Range.Begin);
}
