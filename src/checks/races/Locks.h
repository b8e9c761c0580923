// The locks, critical regions and ordered regions that a thread is in.
#pragma once

#include "support/Address.h"
#include "support/Guarded.h"

#include <set>
#include <span>
#include <vector>

namespace ompxray::races {

/// Equal sets are equal words. A lock is known by its address.
///
///    63                             2  1   0
///   | one lock, or a list of several | L | R |
///
/// L: it is a list. R: the thread is combining a reduction.
class LockSet {
public:
  /// Keeps the lists for one launch. Thread-safe.
  using Lists = Guarded<std::set<std::vector<Address>>>;

  /// Held may have repeats, in any order.
  void assign(std::span<const Address> Held, Lists &Known);
  void setCombining(bool Combines) { Word = (Word & ~Reduction) | Combines; }

  bool isEmpty() const { return !Word; }
  bool combines() const { return Word & Reduction; }
  bool hasProgramsLock() const { return Word & ~Reduction; }
  bool intersects(LockSet Other) const;
  bool isWithin(LockSet Other) const;
  bool operator==(const LockSet &) const = default;

private:
  static constexpr Address Reduction = 1, IsList = 2, Flags = 3;

  /// Sorted. Alone is room for a single lock.
  std::span<const Address> locks(Address &Alone) const;

  Address Word = 0;
};

} // namespace ompxray::races
