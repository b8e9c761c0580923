// The exported function that says what an address on a device is.
#include "api/Boundary.h"
#include "checks/Classify.h"
#include "checks/DeviceSymbols.h"

using namespace ompxray;

namespace {

ompx_symbol_t located(ompx_symbol_kind_t Kind, AddressRange Range,
                      Address Value) {
  return {.kind = Kind,
          .name = "",
          .linker_name = "",
          .begin = pointerTo(Range.Begin),
          .size = Range.Size,
          .offset = Value - Range.Begin,
          .image = "",
          .place = {"", "", 0}};
}

ompx_symbol_t toC(const DeviceSymbol &Named, Address Value) {
  ompx_symbol_t Found = located(
      Named.IsCode ? OMPX_SYMBOL_CODE : OMPX_SYMBOL_GLOBAL, Named.Range, Value);
  Found.name = lasting(readableNameOf(Named));
  Found.linker_name = lasting(Named.LinkerName);
  Found.image = lasting(Named.Image);
  Found.place = lasting(Named.Where);
  return Found;
}

std::optional<ompx_symbol_t> symbolize(Address Value, int Device) {
  CheckContext &Ctx = state();
  const PointerFacts Facts = classify(Ctx, Value, Device, false);
  // An end pointer, or the base of a shifted section, is in no object.
  const bool IsData =
      Facts.Extent.contains(Value) &&
      (Facts.Kind == PointerKind::Device || Facts.Kind == PointerKind::Pinned ||
       Facts.Kind == PointerKind::Managed);
  const auto &Alloc = Facts.Alloc;
  if (!IsData || (!Alloc && !Facts.Native))
    if (const auto Named =
            findDeviceSymbol(Ctx, Value, Device, SymbolSearch::Everything))
      return toC(*Named, Value);
  if (!IsData)
    return std::nullopt;
  ompx_symbol_t Found =
      located(!Alloc || Alloc->isBlock()             ? OMPX_SYMBOL_ALLOCATION
              : Alloc->From == Origin::DeclareTarget ? OMPX_SYMBOL_GLOBAL
                                                     : OMPX_SYMBOL_MAPPING,
              Facts.Extent, Value);
  if (Alloc && Alloc->Name)
    Found.name = Alloc->Name->Name.c_str();
  Found.place = lastingPlaceOf(Alloc          ? Alloc->CreatedAt
                               : Facts.Native ? Facts.Native->AllocatedAt
                                              : nullptr);
  return Found;
}

} // namespace

int ompx_symbolize_device_address(const void *Pointer, int Device,
                                  ompx_symbol_t *Symbol) {
  const CallerArray Out(Symbol, 1);
  if (!Out.isValid())
    return OMPX_ERROR_INVALID_ARGUMENT;
  ompx_symbol_t Unknown = located(OMPX_SYMBOL_UNKNOWN, {}, 0);
  Unknown.name = "unknown";
  Out.set(0, Unknown);
  return answer(Device, false, [&] {
    const auto Found = symbolize(addressOf(Pointer), Device);
    Out.set(0, Found.value_or(Unknown));
    return Found ? 0 : OMPX_ERROR_UNKNOWN_ADDRESS;
  });
}
