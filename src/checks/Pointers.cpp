#include "checks/Pointers.h"

#include "model/HostHeap.h"

namespace ompxray {
namespace {

FindingKind hostPointerKind(Route How) {
  if (isCapture(How))
    return FindingKind::UnmappedCapture;
  return isZeroLengthSection(How) ? FindingKind::UnmappedZeroLengthSection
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

Excuse excuseOf(Evidence &Known, const Launch &Within, const Argument &Item,
                const PointerFacts &Facts) {
  if (Item.How == Route::ExplicitSection &&
      (Item.Empty == Emptiness::Computed ||
       (Item.Empty == Emptiness::Unknown && !Within.LoopRuns)))
    return Excuse::ComputedEmpty;
  if (!Item.Used)
    return Excuse::NotUsed;
  const Excuse General = generalExcuse(Known, Within, Facts);
  const bool NamesObject =
      Item.How == Route::ReferenceCapture || Item.How == Route::ThisCapture;
  const bool NeedsAddress =
      General == Excuse::WorksOnThisGpu || General == Excuse::MayBeVendorMemory;
  if ((General == Excuse::EndPointer && NamesObject) ||
      (NeedsAddress && Item.NullIfUnmapped))
    return Excuse::None;
  return General;
}

/// A pointer that is valid as it is can still be lost to a failed lookup.
std::optional<Suspect> judgeUsable(const Argument &Item, Suspect Verdict) {
  const PointerFacts &Facts = Verdict.Facts;
  if (!isTranslated(Item.How) || !Item.Used ||
      Item.Empty == Emptiness::Computed)
    return std::nullopt;
  if (Item.NullIfUnmapped && !Facts.On.SkipsMaps &&
      Facts.Kind != PointerKind::Mapped)
    return Verdict;
  if (!isZeroLengthSection(Item.How) || !Facts.Record ||
      Facts.Record->From != Origin::Block)
    return std::nullopt;
  Verdict.Kind = FindingKind::UnmappedZeroLengthSection;
  Verdict.Because = Excuse::WorksOnLlvm;
  return Verdict;
}

} // namespace

FindingKind kindFor(const PointerFacts &Facts, FindingKind IfHostPointer) {
  if (Facts.Kind == PointerKind::Freed)
    return FindingKind::DanglingDevicePointer;
  return Facts.Kind == PointerKind::OtherDevice ? FindingKind::WrongDevice
                                                : IfHostPointer;
}

Excuse generalExcuse(Evidence &Known, const Launch &Within,
                     const PointerFacts &Facts) {
  if (Facts.Kind != PointerKind::Mapped &&
      Known.Tables.lock()->findEmptySection(Facts.Value))
    return Excuse::MappedEmpty;
  if (Within.LoopIsEmpty)
    return Excuse::EmptyLoop;
  if (Facts.Kind == PointerKind::OnePastEnd)
    return Excuse::EndPointer;
  if (Facts.isHostAddress() && Facts.On.hostAccess() == HostAccess::Incidental)
    return Excuse::WorksOnThisGpu;
  const auto Object = Facts.Kind == PointerKind::HostHeap
                          ? TheHostHeap.startingAt(Facts.Extent.Begin)
                          : std::nullopt;
  if (Object && Object->OnDevice && Facts.On.IsCpu)
    return Excuse::KernelsOwn;
  if (Object && !Object->Range.Size)
    return Excuse::EmptyObject;
  if (Facts.Kind == PointerKind::Unknown && Facts.On.KernelsAllocate &&
      !Facts.On.IsCpu)
    return Excuse::MayBeKernelsOwn;
  if (isInNoProgramObject(Facts, Object) &&
      Known.Tables.lock()->findShiftedFrom(Facts.DeviceNumber, Facts.Value))
    return Excuse::MayBeShifted;
  if (Within.isNative() && Facts.Kind == PointerKind::OtherDevice &&
      !Facts.isHostAddress())
    return Excuse::MayHavePeerAccess;
  // A graph's allocations do not exist until it runs, and HSA's are readable
  // on the host without HIP knowing them.
  const bool VendorUnknown =
      (!Facts.On.IsCpu && !Facts.On.Oracle) ||
      (Within.isNative() && Facts.Kind == PointerKind::Unknown) ||
      (Facts.On.Api == Vendor::Hip && !Facts.Extent.Size && TheHostHeap.isOn());
  if (VendorUnknown && (Facts.Kind == PointerKind::HostHeap ||
                        Facts.Kind == PointerKind::Unknown))
    return Excuse::MayBeVendorMemory;
  return Excuse::None;
}

std::optional<Suspect> judge(Evidence &Known, const Launch &Within,
                             std::size_t Index, const PointerFacts &Facts) {
  const Argument &Item = Within.Arguments[Index];
  Suspect Verdict{Index, Facts, kindFor(Facts, hostPointerKind(Item.How))};
  if (Facts.isUsable(isTranslated(Item.How)))
    return judgeUsable(Item, Verdict);
  // An integer, or the first bytes of a captured *this, most likely.
  if ((Item.How == Route::Word ||
       (Item.How == Route::ThisCapture && !Item.Declared)) &&
      Facts.Kind == PointerKind::Unknown)
    return std::nullopt;
  Verdict.Because = excuseOf(Known, Within, Item, Facts);
  return Verdict;
}

} // namespace ompxray
