#include "model/NativeAllocations.h"

namespace ompxray {

void NativeAllocations::add(const NativeAllocation &New) {
  const NativeAllocation *Before = find(New.Range.Begin);
  Live.erase(Live.lower_bound((Before ? *Before : New).Range.Begin),
             Live.lower_bound(New.Range.end()));
  Live[New.Range.Begin] = New;
}

bool NativeAllocations::release(AddressRange Range, const Site *At) {
  const std::size_t Count = Live.size();
  for (auto Next = Live.lower_bound(Range.Begin);
       Next != Live.end() && Range.contains(Next->first);
       Next = Live.erase(Next)) {
    Next->second.FreedAt = At;
    Freed.add(Next->second.Range, Next->second);
  }
  return Live.size() != Count;
}

const NativeAllocation *NativeAllocations::find(Address Inside) const {
  auto Found = Live.upper_bound(Inside);
  return Found != Live.begin() && (--Found)->second.Range.contains(Inside)
             ? &Found->second
             : nullptr;
}

} // namespace ompxray
