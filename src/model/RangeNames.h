// The names that the program, or Kokkos, has given to host and device memory.
#pragma once

#include "model/Allocation.h"
#include "support/Guarded.h"
#include "support/RangeMap.h"

#include <atomic>
#include <set>

namespace ompxray {

struct NamedRange {
  AddressRange Range;
  /// The name is never freed.
  const Variable *Name = nullptr;
};

/// Thread-safe. Until a name is given, it takes no lock.
class RangeNames {
public:
  /// The name replaces all names that Range overlaps. An empty name only
  /// removes them.
  void add(AddressRange Range, const std::string &Name);
  /// Drops those that begin in memory whose life ends.
  void forget(AddressRange Freed);
  bool isUsed() const { return WasUsed.load(std::memory_order_relaxed); }

  std::optional<NamedRange> around(Address Inside);
  /// The name of either copy as a whole: of a range that starts with it, or
  /// covers most of it, and is the only one there. Null if it has none.
  const Variable *of(const Allocation &Alloc);

private:
  struct Table {
    RangeMap<const Variable *> ByRange;
    std::set<Variable> Names;
  };
  std::atomic<bool> WasUsed = false;
  Guarded<Table> Known;
};

} // namespace ompxray
