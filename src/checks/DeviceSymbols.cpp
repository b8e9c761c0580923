#include "checks/DeviceSymbols.h"

#include "support/Demangle.h"
#include "support/LoadedObjects.h"
#include "symbols/KernelNames.h"
#include "symbols/LlvmNames.h"

namespace ompxray {
namespace {

/// The line in the function's own source, not in what it inlines. clang
/// inlines a region's body into wrappers that have only the directive's line.
Place ownPlaceIn(const std::vector<Place> &Calls) {
  Place Own;
  for (const Place &Call : Calls) {
    if (!Call.Line)
      continue;
    Own = {Call.File, Call.Line, {}};
    if (llvm_names::isKernel(Call.Function) ||
        Call.Function.find(llvm_names::Outlined) != std::string::npos)
      break;
  }
  return Own;
}

std::optional<DeviceSymbol> findOnCpu(CheckContext &Ctx, Address Value,
                                      int DeviceNumber) {
  const auto Segment = findLoadedSegment(Value);
  if (!Segment ||
      Ctx.Tables.lock()->ownerOfCpuImage(Segment->Path) != DeviceNumber)
    return std::nullopt;
  auto Named = Ctx.Program.symbolAt(Value);
  if (!Named)
    return std::nullopt;
  DeviceSymbol Found{Segment->Executable, std::move(Named->LinkerName),
                     Named->Range, Segment->Path};
  if (Found.IsCode)
    Found.Where = ownPlaceIn(Ctx.Program.callsAt(Value + 1));
  Found.FunctionFile = Found.Where.File;
  return Found;
}

} // namespace

std::optional<DeviceSymbol> findDeviceSymbol(CheckContext &Ctx, Address Value,
                                             int DeviceNumber,
                                             SymbolSearch Scope) {
  const Device On = Ctx.Tables.lock()->device(DeviceNumber);
  if (On.IsCpu)
    return findOnCpu(Ctx, Value, DeviceNumber);
  return On.Backend ? On.Backend->symbolAt(Value, Scope) : std::nullopt;
}

std::string readableNameOf(const DeviceSymbol &Found) {
  return Found.IsCode
             ? describeDeviceFunction(Found.LinkerName, Found.FunctionFile)
             : demangle(Found.LinkerName);
}

} // namespace ompxray
