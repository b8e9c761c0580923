#include "checks/access/device/Pool.h"

#include <bit>

namespace ompxray::access {

AddressRange Pool::take(std::uint64_t Size) {
  const unsigned Class =
      std::max<unsigned>(std::bit_width(Size - 1), SmallestClass);
  if (Class > LargestClass)
    return {Source.allocate(Size), Size};
  Size = std::uint64_t{1} << Class;
  if (!Free[Class].empty()) {
    const Address Begin = Free[Class].back();
    Free[Class].pop_back();
    return {Begin, Size};
  }
  if (Slab.Size < Size) {
    const Address Begin = Source.allocate(SlabSize);
    if (!Begin)
      return {};
    Slab = {Begin, SlabSize};
  }
  Slab.Size -= Size;
  return {Slab.end(), Size};
}

void Pool::retire(AddressRange Block) {
  if (Block.Begin)
    Retired.emplace_back(Block, NextTicket);
  reclaim();
}

std::uint64_t Pool::kernelStarting() {
  return Running.emplace_back(NextTicket++);
}

void Pool::kernelEnded(std::uint64_t Ticket) {
  std::erase(Running, Ticket);
  reclaim();
}

void Pool::reclaim() {
  std::erase_if(Retired, [this](const auto &Entry) {
    const auto &[Block, FirstUnaware] = Entry;
    const unsigned Class = std::bit_width(Block.Size - 1);
    // A release would wait for any kernel, which may be waiting for the host.
    if (!Running.empty() && (Class > LargestClass || Running[0] < FirstUnaware))
      return false;
    if (Class > LargestClass)
      Source.release(Block.Begin);
    else
      Free[Class].push_back(Block.Begin);
    return true;
  });
}

} // namespace ompxray::access
