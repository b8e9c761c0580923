#include "checks/Pointers.h"

namespace ompxray {
namespace {

FindingKind kindOf(Route How, const PointerFacts &Facts) {
  if (Facts.Kind == PointerKind::Freed)
    return FindingKind::DanglingDevicePointer;
  if (Facts.Kind == PointerKind::OtherDevice)
    return FindingKind::WrongDevice;
  if (isCapture(How))
    return FindingKind::UnmappedCapture;
  return isZeroLengthSection(How) ? FindingKind::UnmappedZeroLengthSection
                                  : FindingKind::NotADevicePointer;
}

/// The program's own signs that the kernel will leave this pointer alone.
Excuse excuseByUse(Evidence &Known, const Launch &Within,
                   const Argument &Item) {
  if (Item.How == Route::ExplicitSection &&
      (Item.Empty == Emptiness::Computed ||
       (Item.Empty == Emptiness::Unknown && !Within.LoopRuns)))
    return Excuse::ComputedEmpty;
  if (!Item.Used)
    return Excuse::NotUsed;
  if (Known.Tables.lock()->findEmptySection(Item.Value))
    return Excuse::MappedEmpty;
  return Within.LoopLooksEmpty ? Excuse::EmptyLoop : Excuse::None;
}

/// Reasons why the address may work after all.
Excuse excuseByAddress(const Argument &Item, const PointerFacts &Facts) {
  if (Facts.Kind == PointerKind::OnePastEnd &&
      Item.How != Route::ReferenceCapture && Item.How != Route::ThisCapture)
    return Excuse::EndPointer;
  if (Item.NullIfUnmapped)
    return Excuse::None;
  if (Facts.isHostAddress() && Facts.On.hostAccess() == HostAccess::Incidental)
    return Excuse::WorksOnThisGpu;
  const bool VendorUnknown = !Facts.On.IsCpu && !Facts.On.Oracle;
  if (VendorUnknown && (Facts.Kind == PointerKind::HostHeap ||
                        Facts.Kind == PointerKind::Unknown))
    return Excuse::MayBeVendorMemory;
  return Excuse::None;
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

std::optional<Suspect> judge(Evidence &Known, const Launch &Within,
                             std::size_t Index, const PointerFacts &Facts) {
  const Argument &Item = Within.Arguments[Index];
  Suspect Verdict{Index, Facts, kindOf(Item.How, Facts)};
  if (Facts.isUsable(isTranslated(Item.How)))
    return judgeUsable(Item, Verdict);
  // An integer, or the first bytes of a captured *this, most likely.
  if ((Item.How == Route::Word || Item.How == Route::ThisCapture) &&
      Facts.Kind == PointerKind::Unknown)
    return std::nullopt;
  Verdict.Because = excuseByUse(Known, Within, Item);
  if (Verdict.Because == Excuse::None)
    Verdict.Because = excuseByAddress(Item, Facts);
  return Verdict;
}

} // namespace ompxray
