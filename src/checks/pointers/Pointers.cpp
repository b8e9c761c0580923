#include "checks/pointers/Pointers.h"

#include "checks/Classify.h"
#include "checks/Downgrades.h"
#include "checks/pointers/Members.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

/// False for the usual argument, which is settled without any lookup.
bool needsLookup(const Launch &L, const Argument &Item) {
  if (Item.PassedAs == Route::Storage)
    return L.On.hostAccess() == HostAccess::Missing && Item.Used &&
           !Item.Target;
  return Item.mayBePointer() && Item.Value && !Item.Target;
}

FindingKind hostPointerKind(Route PassedAs) {
  if (isCapture(PassedAs))
    return FindingKind::UnmappedCapture;
  return isZeroLengthSection(PassedAs) ? FindingKind::UnmappedZeroLengthSection
                                       : FindingKind::NotADevicePointer;
}

} // namespace

std::optional<BadPointer> checkArgument(CheckContext &Ctx, const Launch &L,
                                        std::size_t Index,
                                        const PointerFacts &Facts) {
  const Argument &Item = L.Arguments[Index];
  BadPointer Pointer{Index, Facts,
                     kindFor(Facts, hostPointerKind(Item.PassedAs))};
  if (Facts.isUsable(isTranslated(Item.PassedAs))) {
    if (!isTranslated(Item.PassedAs) || !Item.Used ||
        Item.Empty == Emptiness::Computed)
      return std::nullopt;
    // A pointer that is valid as it is can still be lost to a failed lookup.
    if (Item.NullIfUnmapped && !Facts.On.SkipsMaps &&
        Facts.Kind != PointerKind::Mapped)
      return Pointer;
    if (!isZeroLengthSection(Item.PassedAs) || !Facts.Alloc ||
        Facts.Alloc->From != Origin::Block)
      return std::nullopt;
    Pointer.Kind = FindingKind::UnmappedZeroLengthSection;
  } else if (Facts.Kind == PointerKind::Unknown &&
             (Item.PassedAs == Route::Word ||
              (Item.PassedAs == Route::ThisCapture && !Item.Declared))) {
    return std::nullopt; // An integer, or the first bytes of a captured *this.
  }
  Pointer.Reason = downgradeAtLaunch(Ctx, L, Pointer);
  return Pointer;
}

void findBadPointers(CheckContext &Ctx, const Launch &L,
                     std::vector<BadPointer> &Found) {
  for (std::size_t Index = 0; Index < L.Arguments.size(); ++Index) {
    const Argument &Item = L.Arguments[Index];
    if (!needsLookup(L, Item))
      continue;
    const PointerFacts Facts =
        classify(Ctx, Item.Value, L.DeviceNumber, isTranslated(Item.PassedAs));
    if (L.Where->Kind != Operation::ApiCall &&
        isZeroLengthSection(Item.PassedAs) && !L.On.SkipsMaps)
      Ctx.Sections.lock()->add(L, Item, Facts.Kind);
    if (auto Pointer = checkArgument(Ctx, L, Index, Facts))
      Found.push_back(*Pointer);
  }
  if (L.Where->Kind != Operation::Enter)
    findBadMembers(Ctx, L, Found);
}

// Notes leave their callers out, so that a clean launch walks no stack.
void reportBadPointers(CheckContext &Ctx, const Launch &L,
                       std::span<const BadPointer> Pointers) {
  const auto IsPerCaller = [](const BadPointer &Pointer) {
    return Pointer.level() != Severity::Note &&
           !(Pointer.Inside && Pointer.Inside->InGlobal);
  };
  const std::size_t Callers =
      std::ranges::any_of(Pointers, IsPerCaller) ? hashOfCallers(*L.Where) : 0;
  for (const BadPointer &Pointer : Pointers)
    Ctx.report(findingFor(L, Pointer, IsPerCaller(Pointer) ? Callers : 0));
}

} // namespace ompxray
