#include "model/RangeNames.h"

namespace ompxray {

void RangeNames::add(AddressRange Range, const std::string &Name) {
  if (!Range.Size)
    return;
  WasUsed = true;
  const auto All = Known.lock();
  if (Name.empty())
    All->ByRange.erase(Range);
  else
    All->ByRange.emplace(Range, &*All->Names.emplace(Name).first);
}

void RangeNames::forget(AddressRange Freed) {
  if (!isUsed())
    return;
  Known.lock()->ByRange.eraseStartingIn(Freed);
}

std::optional<NamedRange> RangeNames::around(Address Inside) {
  if (!isUsed())
    return std::nullopt;
  const auto All = Known.lock();
  const auto *Found = All->ByRange.firstIn({Inside, 1});
  return Found ? std::optional(NamedRange{Found->Range, Found->Value})
               : std::nullopt;
}

const Variable *RangeNames::of(const Allocation &Alloc) {
  if (!isUsed())
    return nullptr;
  const auto All = Known.lock();
  for (const AddressRange Copy : {Alloc.hostRange(), Alloc.targetRange()})
    if (const auto *First = All->ByRange.firstIn(Copy);
        First &&
        (First->Range.end() >= Copy.end() ||
         !All->ByRange.firstIn(
             {First->Range.end(), Copy.end() - First->Range.end()})) &&
        (First->Range.Begin == Copy.Begin ||
         2 * First->Range.intersection(Copy).Size > Copy.Size))
      return First->Value;
  return nullptr;
}

} // namespace ompxray
