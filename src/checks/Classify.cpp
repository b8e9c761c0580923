#include "checks/Classify.h"

#include "checks/DeviceSymbols.h"
#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "support/SafeRead.h"

namespace ompxray {
namespace {

void setHostSide(PointerFacts &Facts, PointerKind Kind, const Allocation &Of) {
  Facts.Kind = Kind;
  Facts.Alloc = Of;
  Facts.Extent = Of.hostRange();
}

void setDeviceSide(PointerFacts &Facts, PointerKind Kind,
                   const Allocation &Of) {
  Facts.Kind = Kind;
  Facts.Alloc = Of;
  Facts.Extent = Of.targetRange();
}

void setNative(PointerFacts &Facts, PointerKind Kind,
               const NativeAllocation &Of) {
  Facts.Kind = Kind;
  Facts.Native = Of;
  Facts.Extent = Of.Range;
}

PointerKind kindOf(const PointerAttributes &Native) {
  if (Native.Kind == MemoryKind::Pinned)
    return PointerKind::Pinned;
  if (Native.Kind == MemoryKind::Managed)
    return PointerKind::Managed;
  return Native.Foreign ? PointerKind::OtherDevice : PointerKind::Device;
}

/// Fills in what our tables of live memory say; true if that settles it.
bool searchLiveMemory(DeviceTables &Tables, bool Translated,
                      PointerFacts &Facts) {
  const Address Value = Facts.Value;
  MappingTable &Table = Tables.table(Facts.DeviceNumber);
  const Allocation *Mapping = Table.find({Value, 0});
  if (Mapping && Translated) {
    setHostSide(Facts, PointerKind::Mapped, *Mapping);
    return true;
  }
  // A function's entry covers a word of code, but stands only for its start.
  if (Mapping && Mapping->Calls != CallTarget::None) {
    const bool IsLookedUp =
        Facts.On.TranslatesIndirectCalls &&
        (Mapping->Calls == CallTarget::Vtable || Value == Mapping->Host);
    if (IsLookedUp)
      setHostSide(Facts, PointerKind::Mapped, *Mapping);
    return IsLookedUp;
  }
  if (const Allocation *Live = Tables.findTarget(Value)) {
    // Pinned and managed blocks serve every device; only a vendor can tell.
    const bool MayBeShared = Live->From == Origin::OtherBlock;
    setDeviceSide(Facts,
                  Live->Device == Facts.DeviceNumber || MayBeShared
                      ? PointerKind::Device
                      : PointerKind::OtherDevice,
                  *Live);
    return !MayBeShared;
  }

  const NativeAllocation *Native = Tables.natives().find(Value);
  Facts.IsRegisteredElsewhere = Native && Native->OnDevice;
  if (Native && !Native->OnDevice) {
    const bool Foreign =
        Native->Api != Facts.On.Api || Native->Ordinal != Facts.On.Ordinal;
    setNative(Facts, kindOf({.Kind = Native->Kind, .Foreign = Foreign}),
              *Native);
    return true;
  }
  if (Mapping)
    setHostSide(Facts, PointerKind::Mapped, *Mapping);
  else if (const auto *Far =
               Tables.findOnOtherDevice(Facts.DeviceNumber, Value))
    setHostSide(Facts,
                isNativeDevice(Facts.DeviceNumber) ? PointerKind::Mapped
                                                   : PointerKind::OtherDevice,
                *Far);
  else if (const Allocation *Before = Table.find({Value - 1, 1});
           Before && Before->Calls == CallTarget::None)
    setHostSide(Facts, PointerKind::OnePastEnd, *Before);
  return false;
}

/// The runtime pools what it frees, so a vendor still knows that memory, by
/// the same identity. Another identity means a new allocation.
bool searchReleasedMemory(const DeviceTables &Tables,
                          const std::optional<PointerAttributes> &Native,
                          PointerFacts &Facts) {
  const ReleasedAllocation *Released = Tables.findReleasedTarget(Facts.Value);
  if (!Released || (Native && Native->Identity != Released->Identity))
    return false;
  // The CPU device gets its memory from malloc, which may have passed it on to
  // the program. What went to the runtime, the program has no pointer to.
  if (const auto Heap = TheHostHeap.containing(Facts.Value);
      Heap && !Heap->OnDevice && !Heap->OfRuntime && !Native)
    return false;
  setDeviceSide(Facts, PointerKind::Freed, Released->Was);
  Facts.ReleasedAt = Released->ReleasedAt;
  return true;
}

/// A pool keeps what is freed. Other memory is gone, unless the address has
/// become something else since.
bool searchFreedNative(CheckContext &Ctx, bool VendorKnowsIt,
                       PointerFacts &Facts) {
  std::optional<NativeAllocation> Freed;
  if (const auto Tables = Ctx.Tables.lock();
      const auto *Found = Tables->natives().findFreed(Facts.Value))
    Freed = *Found;
  if (!Freed || (VendorKnowsIt ? !Freed->Pooled : isReadable(Facts.Value)))
    return false;
  setNative(Facts, PointerKind::Freed, *Freed);
  return true;
}

PointerKind hostRegionOf(CheckContext &Ctx, Address Value,
                         AddressRange &Extent) {
  auto Heap = TheHostHeap.startingAt(Value);
  if (!Heap) {
    if (Ctx.Stacks.contains(Value))
      return PointerKind::HostStack;
    if (const auto Segment = findLoadedSegment(Value))
      return Segment->Executable ? PointerKind::HostCode
                                 : PointerKind::HostGlobal;
    Heap = TheHostHeap.containing(Value);
  }
  if (Heap)
    Extent = Heap->Range;
  return Heap || isReadable(Value) ? PointerKind::HostHeap
                                   : PointerKind::Unknown;
}

void searchImages(CheckContext &Ctx, PointerFacts &Facts) {
  auto Found = findDeviceSymbol(Ctx, Facts.Value, Facts.DeviceNumber,
                                SymbolSearch::CallableCode);
  if (!Found)
    return;
  Facts.Kind = PointerKind::Device;
  Facts.Extent = Found->Range;
  Facts.Symbol = std::make_shared<const DeviceSymbol>(std::move(*Found));
}

} // namespace

PointerFacts classify(CheckContext &Ctx, Address Value, int DeviceNumber,
                      bool Translated) {
  PointerFacts Facts{.Value = Value, .DeviceNumber = DeviceNumber};
  {
    const auto Tables = Ctx.Tables.lock();
    Facts.On = Tables->device(DeviceNumber);
    if (!Value)
      Facts.Kind = PointerKind::Null;
    if (!Value || searchLiveMemory(*Tables, Translated, Facts))
      return Facts;
  }
  const auto Native = Facts.On.attributesOf(Value);
  if (!Facts.Alloc && searchReleasedMemory(*Ctx.Tables.lock(), Native, Facts))
    return Facts;
  if (!Facts.Alloc && searchFreedNative(Ctx, Native.has_value(), Facts))
    return Facts;
  if (Native) {
    Facts.Kind = kindOf(*Native);
    Facts.Extent = Native->Range;
    if (Facts.Alloc && !Facts.Alloc->isBlock())
      Facts.Alloc.reset();
  } else if (!Facts.Alloc) {
    Facts.Kind = hostRegionOf(Ctx, Value, Facts.Extent);
    if (Facts.Kind != PointerKind::HostHeap &&
        Facts.Kind != PointerKind::HostStack)
      searchImages(Ctx, Facts);
  }
  return Facts;
}

} // namespace ompxray
