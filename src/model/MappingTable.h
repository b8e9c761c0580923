// One device's mappings by host address, searched as libomptarget does.
#pragma once

#include "model/Allocation.h"

#include <map>
#include <ranges>

namespace ompxray {

class MappingTable {
public:
  struct Match {
    Allocation *Entry = nullptr;
    /// False when the section only overlaps Entry.
    bool Contained = false;
  };

  /// Only the nearest entry on each side is tried, the lower one first. A
  /// section of length 0 also matches between an entry and its base pointer.
  Match lookup(AddressRange Section);

  /// The entry that holds all of Section, or null.
  Allocation *find(AddressRange Section) {
    const Match Found = lookup(Section);
    return Found.Contained ? Found.Entry : nullptr;
  }

  /// The entries that start in Host, and the one before. It allocates nothing.
  auto around(AddressRange Host) {
    const auto First = Entries.lower_bound(Host.Begin);
    return std::ranges::subrange(First == Entries.begin() ? First
                                                          : std::prev(First),
                                 Entries.lower_bound(Host.end()));
  }

  /// The entry closest to an address that is in none; null if there are none.
  const Allocation *nearest(Address Host) const;

  /// Replaces an entry that has the same host address.
  Allocation &insert(const Allocation &Entry) {
    return Entries.insert_or_assign(Entry.Host, Entry).first->second;
  }
  void erase(Address Host);

  const std::map<Address, Allocation> &entries() const { return Entries; }

private:
  std::map<Address, Allocation> Entries;
  /// By a hash of their host address. A launch looks each of its arrays up
  /// three times, and this keeps that apart from the size of the table.
  std::array<Allocation *, 128> RecentHits{};
};

} // namespace ompxray
