#include "model/NativeAllocations.h"

namespace ompxray {

void NativeAllocations::add(const NativeAllocation &New) {
  Live.emplace(New.Range, New);
}

bool NativeAllocations::release(AddressRange Range, const Site *At) {
  const std::size_t Count = Live.size();
  for (auto &[Own, Block] : Live.overlapping(Range))
    if (Range.contains(Own.Begin)) {
      Block.FreedAt = At;
      Freed.add(Own, Block);
    }
  Live.eraseStartingIn(Range);
  return Live.size() != Count;
}

} // namespace ompxray
