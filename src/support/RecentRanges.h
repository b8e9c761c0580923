// A bounded memory of values, each found again by an address in its range.
#pragma once

#include "support/Address.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ompxray {

template <class T, std::size_t Capacity> class RecentRanges {
public:
  /// Forgets the oldest value when full. A range that a loop keeps adding
  /// takes one slot, so that it does not push out everything else.
  void add(AddressRange Range, const T &Value) {
    const std::size_t Lookback = std::min<std::size_t>(Ranges.size(), 8);
    for (std::size_t Age = 0; Age < Lookback; ++Age) {
      const std::size_t Slot = slotOfAge(Age);
      if (Ranges[Slot] == Range) {
        Values[Slot] = Value;
        return;
      }
      if (Ranges[Slot].overlaps(Range))
        break;
    }
    if (Ranges.size() < Capacity) {
      Ranges.push_back(Range);
      Values.push_back(Value);
    } else {
      Ranges[Added % Capacity] = Range;
      Values[Added % Capacity] = Value;
    }
    ++Added;
  }

  /// The newest value whose range contains Inside, or null.
  const T *find(Address Inside) const {
    for (std::size_t Age = 0; Age < Ranges.size(); ++Age)
      if (Ranges[slotOfAge(Age)].contains(Inside))
        return &Values[slotOfAge(Age)];
    return nullptr;
  }

  /// The newest value that satisfies Wanted, or null.
  template <class Predicate> const T *findIf(Predicate Wanted) const {
    for (std::size_t Age = 0; Age < Values.size(); ++Age)
      if (Wanted(Values[slotOfAge(Age)]))
        return &Values[slotOfAge(Age)];
    return nullptr;
  }

private:
  std::size_t slotOfAge(std::size_t Age) const {
    return (Added - 1 - Age) % Capacity;
  }

  // Apart from the values, so that a search reads little memory.
  std::vector<AddressRange> Ranges;
  std::vector<T> Values;
  std::size_t Added = 0;
};

} // namespace ompxray
