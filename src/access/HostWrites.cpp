#include "access/HostWrites.h"

#include "support/Hash.h"

namespace ompxray::access {

void HostWrites::add(AddressRange Bytes, Address Code) {
  const Address Page = Bytes.Begin - Bytes.Begin % PageSize;
  const std::size_t Hash = hashOf(Page, Code);
  if (HoldsOwnLock ||
      (listingOf(Hash).load(std::memory_order_relaxed) == Hash &&
       Bytes.end() <= Page + PageSize))
    return;
  const auto All = Pending.lock();
  AddressRange &First = All->try_emplace({Page, Code}, Bytes).first->second;
  First.Size = std::max(First.end(), Bytes.end()) - First.Begin;
  listingOf(Hash) = Hash;
}

HostWrites::FirstWrites HostWrites::take() {
  FirstWrites Taken = std::exchange(*Pending.lock(), {});
  for (const auto &[Key, Bytes] : Taken)
    listingOf(hashOf(Key.first, Key.second)) = 0;
  return Taken;
}

std::vector<AddressRange> HostWrites::pagesOf(const FirstWrites &All) {
  std::vector<AddressRange> Runs;
  for (const auto &[Key, Bytes] : All) {
    const Address End = (Bytes.end() + PageSize - 1) / PageSize * PageSize;
    if (Runs.empty() || Runs.back().end() < Key.first)
      Runs.push_back({Key.first, 0});
    Runs.back().Size = std::max(Runs.back().Size, End - Runs.back().Begin);
  }
  return Runs;
}

} // namespace ompxray::access
