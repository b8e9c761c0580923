#include "checks/Pointers.h"

#include "model/HostHeap.h"

namespace ompxray {
namespace {

FindingKind hostPointerKind(Route PassedAs) {
  if (isCapture(PassedAs))
    return FindingKind::UnmappedCapture;
  return isZeroLengthSection(PassedAs) ? FindingKind::UnmappedZeroLengthSection
                                       : FindingKind::NotADevicePointer;
}

/// Nor is it the start of one that was freed, which the runtime may have now.
bool isInNoProgramObject(const PointerFacts &Facts,
                         const std::optional<HeapObject> &Around) {
  if (Facts.Kind != PointerKind::HostHeap)
    return Facts.Kind == PointerKind::Unknown;
  return Around ? Around->OfRuntime && Around->Range.Begin != Facts.Value
                : TheHostHeap.isOn() && !TheHostHeap.wasFreed(Facts.Value);
}

Downgrade excuseOf(CheckContext &Ctx, const Launch &L, const Argument &Item,
                   const PointerFacts &Facts) {
  if (Item.PassedAs == Route::ExplicitSection &&
      (Item.Empty == Emptiness::Computed ||
       (Item.Empty == Emptiness::Unknown && !L.LoopRuns)))
    return Downgrade::ComputedEmpty;
  if (!Item.Used)
    return Downgrade::NotUsed;
  const Downgrade General = generalExcuse(Ctx, L, Facts);
  const bool NamesObject = Item.PassedAs == Route::ReferenceCapture ||
                           Item.PassedAs == Route::ThisCapture;
  const bool NeedsAddress = General == Downgrade::WorksOnThisGpu ||
                            General == Downgrade::MayBeVendorMemory;
  if ((General == Downgrade::EndPointer && NamesObject) ||
      (NeedsAddress && Item.NullIfUnmapped))
    return Downgrade::None;
  return General;
}

/// A pointer that is valid as it is can still be lost to a failed lookup.
std::optional<BadPointer> judgeUsable(const Argument &Item,
                                      BadPointer Verdict) {
  const PointerFacts &Facts = Verdict.Facts;
  if (!isTranslated(Item.PassedAs) || !Item.Used ||
      Item.Empty == Emptiness::Computed)
    return std::nullopt;
  if (Item.NullIfUnmapped && !Facts.On.SkipsMaps &&
      Facts.Kind != PointerKind::Mapped)
    return Verdict;
  if (!isZeroLengthSection(Item.PassedAs) || !Facts.Record ||
      Facts.Record->From != Origin::Block)
    return std::nullopt;
  Verdict.Kind = FindingKind::UnmappedZeroLengthSection;
  Verdict.Reason = Downgrade::WorksOnLlvm;
  return Verdict;
}

} // namespace

FindingKind kindFor(const PointerFacts &Facts, FindingKind IfHostPointer) {
  if (Facts.Kind == PointerKind::Freed)
    return FindingKind::DanglingDevicePointer;
  return Facts.Kind == PointerKind::OtherDevice ? FindingKind::WrongDevice
                                                : IfHostPointer;
}

Downgrade generalExcuse(CheckContext &Ctx, const Launch &L,
                        const PointerFacts &Facts) {
  if (Facts.Kind != PointerKind::Mapped &&
      Ctx.Tables.lock()->findEmptySection(Facts.Value))
    return Downgrade::MappedEmpty;
  if (L.LoopIsEmpty)
    return Downgrade::EmptyLoop;
  if (Facts.Kind == PointerKind::OnePastEnd)
    return Downgrade::EndPointer;
  if (Facts.isHostAddress() && Facts.On.hostAccess() == HostAccess::Incidental)
    return Downgrade::WorksOnThisGpu;
  const auto Object = Facts.Kind == PointerKind::HostHeap
                          ? TheHostHeap.startingAt(Facts.Extent.Begin)
                          : std::nullopt;
  if (Object && Object->OnDevice && Facts.On.IsCpu)
    return Downgrade::KernelsOwn;
  if (Object && !Object->Range.Size)
    return Downgrade::EmptyObject;
  if (Facts.Kind == PointerKind::Unknown && Facts.On.KernelsAllocate &&
      !Facts.On.IsCpu)
    return Downgrade::MayBeKernelsOwn;
  if (isInNoProgramObject(Facts, Object) &&
      Ctx.Tables.lock()->findShiftedFrom(Facts.DeviceNumber, Facts.Value))
    return Downgrade::MayBeShifted;
  if (L.isNative() && Facts.Kind == PointerKind::OtherDevice &&
      !Facts.isHostAddress())
    return Downgrade::MayHavePeerAccess;
  // A graph's allocations do not exist until it runs, and HSA's are readable
  // on the host without HIP knowing them.
  const bool VendorUnknown =
      (!Facts.On.IsCpu && !Facts.On.Oracle) ||
      (L.isNative() && Facts.Kind == PointerKind::Unknown) ||
      (Facts.On.Api == Vendor::Hip && !Facts.Extent.Size && TheHostHeap.isOn());
  if (VendorUnknown && (Facts.Kind == PointerKind::HostHeap ||
                        Facts.Kind == PointerKind::Unknown))
    return Downgrade::MayBeVendorMemory;
  return Downgrade::None;
}

std::optional<BadPointer> judge(CheckContext &Ctx, const Launch &L,
                                std::size_t Index, const PointerFacts &Facts) {
  const Argument &Item = L.Arguments[Index];
  BadPointer Verdict{Index, Facts,
                     kindFor(Facts, hostPointerKind(Item.PassedAs))};
  if (Facts.isUsable(isTranslated(Item.PassedAs)))
    return judgeUsable(Item, Verdict);
  // An integer, or the first bytes of a captured *this, most likely.
  if ((Item.PassedAs == Route::Word ||
       (Item.PassedAs == Route::ThisCapture && !Item.Declared)) &&
      Facts.Kind == PointerKind::Unknown)
    return std::nullopt;
  Verdict.Reason = excuseOf(Ctx, L, Item, Facts);
  return Verdict;
}

} // namespace ompxray
