#include "checks/access/host/HostWrites.h"

#include "support/Hash.h"

#include <array>

namespace ompxray::access {
namespace {

constexpr Address PageSize = 1 << 12;

/// Hashes of the keys that are pending, which spare most writes the lock. It is
/// static, so that it takes memory only where it is used.
constinit std::array<std::atomic<std::size_t>, 1 << 18> Listed{};

/// An instruction's pages have entries side by side, so a loop that strides
/// through an array of up to 1 GiB evicts none of its own.
std::atomic<std::size_t> &listingOf(Address Page, Address Code) {
  return Listed[(Page / PageSize + hashOf(Code)) % Listed.size()];
}

} // namespace

bool HostWrites::covers(AddressRange Bytes, Address Code) {
  const Address Page = Bytes.Begin - Bytes.Begin % PageSize;
  return listingOf(Page, Code).load(std::memory_order_relaxed) ==
             hashOf(Page, Code) &&
         Bytes.end() <= Page + PageSize;
}

void HostWrites::add(AddressRange Bytes, Address Code) {
  if (HoldsOwnLock || covers(Bytes, Code))
    return;
  const Address Page = Bytes.Begin - Bytes.Begin % PageSize;
  const auto All = Pending.lock();
  AddressRange &First = All->try_emplace({Page, Code}, Bytes).first->second;
  First.Size = std::max(First.end(), Bytes.end()) - First.Begin;
  listingOf(Page, Code) = hashOf(Page, Code);
}

HostWrites::FirstWrites HostWrites::take() {
  FirstWrites Taken = std::exchange(*Pending.lock(), {});
  for (const auto &[Key, Bytes] : Taken)
    listingOf(Key.first, Key.second) = 0;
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
