// The copies back that rebuilt host code has not read yet.
#pragma once

#include "checks/waste/Copy.h"

#include <map>

namespace ompxray::waste {

/// The lines of these copies count as awaited, so that a read has an event. Not
/// synchronized.
class UnreadFetches {
public:
  /// Further ones count as read.
  static constexpr std::size_t MaxFetches = 1 << 12;

  /// Whether the host's reads have events now. They have none if the access
  /// check is off or has failed, or if there was no room for its traps.
  static bool seesReads();

  /// Fetch must overlap no other copy in the set.
  void add(const Copy &Fetch);
  /// Removes those that overlap Host.
  std::vector<Copy> take(AddressRange Host);
  std::vector<Copy> takeAll() { return take({0, ~Address{0}}); }

private:
  std::map<Address, Copy> ByHost;
};

} // namespace ompxray::waste
