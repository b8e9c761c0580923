// One device's mappings by host address, searched as libomptarget does.
#pragma once

#include "model/Allocation.h"
#include "model/MapItem.h"
#include "support/PackedSet.h"

#include <ranges>
#include <span>

namespace ompxray {

class MappingTable {
  struct HostOf {
    Address operator()(const Allocation &Entry) const { return Entry.Host; }
  };
  PackedSet<Allocation, HostOf> Entries;
  /// Only its host address is the set's concern.
  static Allocation &editable(const Allocation &Entry) {
    return const_cast<Allocation &>(Entry);
  }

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

  /// A mapping that is dangling, or has no references, makes the result Mixed.
  Presence presenceOf(std::span<const MapItem> Items);

  /// The entries that start in Host, and the one before. It allocates nothing.
  auto around(AddressRange Host) {
    const auto First = Entries.lower_bound(Host.Begin);
    return std::ranges::subrange(First == Entries.begin() ? First
                                                          : std::prev(First),
                                 Entries.lower_bound(Host.end())) |
           std::views::transform(editable);
  }

  /// The entry closest to an address that is in none; null if there are none.
  const Allocation *nearest(Address Host) const;

  /// Replaces an entry that has the same host address.
  Allocation &insert(const Allocation &Entry) {
    return editable(*Entries.insert(Entry).first) = Entry;
  }
  void erase(Address Host);

  void clear() {
    Entries.clear();
    RecentHits = {};
  }
  const auto &entries() const { return Entries; }

private:
  /// By a hash of their host address. A launch looks each of its arrays up
  /// three times, and this keeps that apart from the size of the table.
  std::array<Allocation *, 128> RecentHits{};
};

} // namespace ompxray
