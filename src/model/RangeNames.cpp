#include "model/RangeNames.h"

namespace ompxray {
namespace {

auto overlapping(std::map<Address, NamedRange> &All, AddressRange Range) {
  auto First = All.lower_bound(Range.Begin);
  if (First != All.begin() &&
      std::prev(First)->second.Range.contains(Range.Begin))
    --First;
  return std::pair(First, All.lower_bound(Range.end()));
}

} // namespace

void RangeNames::add(AddressRange Range, const std::string &Name) {
  if (!Range.Size)
    return;
  WasUsed = true;
  const auto All = Known.lock();
  const auto [First, Last] = overlapping(All->ByBegin, Range);
  All->ByBegin.erase(First, Last);
  if (!Name.empty())
    All->ByBegin[Range.Begin] = {Range, &*All->Names.emplace(Name).first};
}

void RangeNames::forget(AddressRange Freed) {
  if (!isUsed())
    return;
  const auto All = Known.lock();
  All->ByBegin.erase(All->ByBegin.lower_bound(Freed.Begin),
                     All->ByBegin.lower_bound(Freed.end()));
}

std::optional<NamedRange> RangeNames::around(Address Inside) {
  if (!isUsed())
    return std::nullopt;
  const auto All = Known.lock();
  const auto [First, Last] = overlapping(All->ByBegin, {Inside, 1});
  return First == Last ? std::nullopt : std::optional(First->second);
}

const Variable *RangeNames::of(const Allocation &Record) {
  if (!isUsed())
    return nullptr;
  const auto All = Known.lock();
  for (const AddressRange Copy : {Record.hostRange(), Record.targetRange()})
    if (const auto [First, Last] = overlapping(All->ByBegin, Copy);
        Copy.Size && First != Last && std::next(First) == Last &&
        (First->first == Copy.Begin ||
         2 * First->second.Range.intersection(Copy).Size > Copy.Size))
      return First->second.Name;
  return nullptr;
}

} // namespace ompxray
