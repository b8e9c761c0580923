#include "checks/DeviceSymbols.h"

#include "support/Demangle.h"
#include "support/LoadedObjects.h"
#include "symbols/KernelNames.h"

namespace ompxray {
namespace {

std::optional<DeviceSymbol> findOnCpu(Evidence &Known, Address Value,
                                      int DeviceNumber) {
  const auto Segment = findLoadedSegment(Value);
  if (!Segment ||
      Known.Tables.lock()->ownerOfCpuImage(Segment->Path) != DeviceNumber)
    return std::nullopt;
  auto Named = Known.Program.symbolAt(Value);
  if (!Named)
    return std::nullopt;
  DeviceSymbol Found{Segment->Executable, std::move(Named->LinkerName),
                     Named->Range, Segment->Path};
  // The outermost place with a line is in the function's own source.
  if (Found.IsCode)
    for (const Place &Call : Known.Program.callsAt(Value + 1))
      if (Call.Line)
        Found.Where = {Call.File, Call.Line, {}};
  Found.FunctionFile = Found.Where.File;
  return Found;
}

} // namespace

std::optional<DeviceSymbol> findDeviceSymbol(Evidence &Known, Address Value,
                                             int DeviceNumber,
                                             SymbolSearch Scope) {
  const Device On = Known.Tables.lock()->device(DeviceNumber);
  if (On.IsCpu)
    return findOnCpu(Known, Value, DeviceNumber);
  return On.Oracle ? On.Oracle->symbolAt(Value, Scope) : std::nullopt;
}

std::string readableNameOf(const DeviceSymbol &Found) {
  return Found.IsCode
             ? describeDeviceFunction(Found.LinkerName, Found.FunctionFile)
             : demangle(Found.LinkerName);
}

} // namespace ompxray
