#include "checks/waste/UnreadFetches.h"

#include "checks/access/Modules.h"
#include "model/HostTraps.h"

namespace ompxray::waste {

bool UnreadFetches::seesReads() {
  if (!access::keepsState())
    return false;
  static const bool HasTraps = [] {
    static const std::uint64_t Word = 0;
    const AddressRange Probe{addressOf(&Word), sizeof Word};
    traps::await(Probe, 1);
    const bool IsSet = traps::readTrapsIn(Probe).IsAwaited;
    traps::await(Probe, -1);
    return IsSet;
  }();
  return HasTraps;
}

void UnreadFetches::add(const Copy &Fetch) {
  if (ByHost.size() < MaxFetches && ByHost.emplace(Fetch.Host, Fetch).second)
    traps::await(Fetch.hostRange(), 1);
}

std::vector<Copy> UnreadFetches::take(AddressRange Host) {
  std::vector<Copy> Taken;
  auto Next = ByHost.lower_bound(Host.Begin);
  if (Next != ByHost.begin() &&
      std::prev(Next)->second.hostRange().overlaps(Host))
    --Next;
  while (Next != ByHost.end() && Next->first < Host.end()) {
    traps::await(Taken.emplace_back(Next->second).hostRange(), -1);
    Next = ByHost.erase(Next);
  }
  return Taken;
}

} // namespace ompxray::waste
