// Values by the ranges of addresses that they stand for.
#pragma once

#include "support/Address.h"

#include <cassert>
#include <map>
#include <ranges>
#include <utility>

namespace ompxray {

/// The ranges are never empty, and never overlap. A value stays at its address
/// until it is removed. Not synchronized.
template <class T> class RangeMap {
public:
  struct Entry {
    template <class... Arguments>
    explicit Entry(AddressRange Range, Arguments &&...Given)
        : Range(Range), Value(std::forward<Arguments>(Given)...) {}

    const AddressRange Range;
    T Value;
  };

  /// Makes a value from Given, in place of all that overlap Range.
  template <class... Arguments>
  T &emplace(AddressRange Range, Arguments &&...Given) {
    assert(Range.Size && Range.end() > Range.Begin);
    erase(Range);
    return ByEnd
        .try_emplace(Range.end(), Range, std::forward<Arguments>(Given)...)
        .first->second.Value;
  }
  /// Older values keep what they have outside Range, which may be empty.
  void assign(AddressRange Range, const T &Value) {
    cut(Range);
    if (Range.Size)
      emplace(Range, Value);
  }

  /// Removes each value that overlaps Range, as a whole.
  void erase(AddressRange Range) {
    const auto [First, Last] = boundsOf(ByEnd, Range);
    ByEnd.erase(First, Last);
  }
  /// Removes each value whose range begins in Range.
  void eraseStartingIn(AddressRange Range) {
    auto [First, Last] = boundsOf(ByEnd, Range);
    if (First != Last && First->second.Range.Begin < Range.Begin)
      ++First;
    ByEnd.erase(First, Last);
  }
  /// Calls Test(const Entry &) once for each.
  void eraseIf(auto Test) {
    std::erase_if(ByEnd,
                  [&Test](const auto &Pair) { return Test(Pair.second); });
  }
  /// Takes Range from the values that overlap it. False if none does.
  bool cut(AddressRange Range) {
    bool Any = false;
    for (const Entry *Found; (Found = firstIn(Range)); Any = true) {
      const auto Old = ByEnd.extract(Found->Range.end());
      const auto &[Whole, Value] = Old.mapped();
      if (Whole.Begin < Range.Begin)
        emplace({Whole.Begin, Range.Begin - Whole.Begin}, Value);
      if (Range.contains(Whole.end() - 1))
        continue;
      emplace({Range.end(), Whole.end() - Range.end()}, Value);
    }
    return Any;
  }
  void clear() { ByEnd.clear(); }

  /// The lowest entry that overlaps Range, or null.
  const Entry *firstIn(AddressRange Range) const {
    const auto Found = ByEnd.upper_bound(Range.Begin);
    return Found != ByEnd.end() && Range.Size &&
                   Found->second.Range.overlaps(Range)
               ? &Found->second
               : nullptr;
  }
  /// Null if there is none.
  const T *find(Address Inside) const {
    const Entry *Found = firstIn({Inside, 1});
    return Found ? &Found->Value : nullptr;
  }
  T *find(Address Inside) {
    return const_cast<T *>(std::as_const(*this).find(Inside));
  }
  /// All addresses around one that has no value, up to the nearest that have.
  AddressRange gapAround(Address Outside) const {
    assert(!find(Outside));
    const auto Above = ByEnd.upper_bound(Outside);
    const Address Begin = Above == ByEnd.begin() ? 0 : std::prev(Above)->first;
    return {Begin,
            (Above == ByEnd.end() ? ~Address{0} : Above->second.Range.Begin) -
                Begin};
  }

  /// The entries that overlap Range, in order.
  auto overlapping(AddressRange Range) {
    const auto [First, Last] = boundsOf(ByEnd, Range);
    return std::ranges::subrange(First, Last) | std::views::values;
  }
  auto all() { return ByEnd | std::views::values; }
  auto all() const { return ByEnd | std::views::values; }
  std::size_t size() const { return ByEnd.size(); }

private:
  static auto boundsOf(auto &Entries, AddressRange Range) {
    const auto First = Entries.upper_bound(Range.Begin);
    auto Last = First;
    while (Range.Size && Last != Entries.end() &&
           Last->second.Range.overlaps(Range))
      ++Last;
    return std::pair(First, Last);
  }

  std::map<Address, Entry> ByEnd;
};

} // namespace ompxray
