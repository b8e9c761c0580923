#include "model/IgnoredRanges.h"

#include <algorithm>

namespace ompxray {

void IgnoredRanges::add(AddressRange Range, Options::KindSet Kinds) {
  const auto All = Entries.lock();
  if (const auto Same = std::ranges::find(*All, Range, &Entry::Range);
      Same != All->end())
    Same->Kinds |= Kinds;
  else
    All->push_back({Range, Kinds});
  WasUsed = true;
}

void IgnoredRanges::forget(AddressRange Freed) {
  if (WasUsed)
    std::erase_if(*Entries.lock(), [Freed](const Entry &Old) {
      return Freed.contains(Old.Range.Begin);
    });
}

Options::KindSet IgnoredRanges::kindsOn(const Subjects &About) {
  Options::KindSet Kinds;
  if (!WasUsed)
    return Kinds;
  const auto All = Entries.lock();
  for (const Entry &Next : *All)
    if (Next.Range.overlaps(About[0]) || Next.Range.overlaps(About[1]))
      Kinds |= Next.Kinds;
  return Kinds;
}

std::optional<AddressRange> IgnoredRanges::around(Address Inside,
                                                  FindingKind Kind) {
  const auto All = Entries.lock();
  for (const Entry &Next : *All)
    if (Next.Range.contains(Inside) &&
        Next.Kinds.test(static_cast<std::size_t>(Kind)))
      return Next.Range;
  return std::nullopt;
}

std::vector<AddressRange> IgnoredRanges::all() {
  std::vector<AddressRange> Ranges;
  if (!WasUsed)
    return Ranges;
  const auto All = Entries.lock();
  for (const Entry &Next : *All)
    Ranges.push_back(Next.Range);
  return Ranges;
}

} // namespace ompxray
