// Values by the addresses that they speak for.
#pragma once

#include "support/Address.h"

#include <map>
#include <memory>

namespace ompxray::access {

/// A new value takes its range from the older ones, so the map grows with the
/// memory that it describes, not with the number of additions.
template <class T> class RangeMap {
public:
  struct Entry {
    AddressRange Range;
    /// Shared by the pieces that are left of one range.
    std::shared_ptr<const T> Value;
  };

  void add(AddressRange Range, T Value) {
    erase(Range);
    if (Range.Size)
      ByEnd[Range.end()] = {Range, std::make_shared<T>(std::move(Value))};
  }

  /// False if no value had any of Range.
  bool erase(AddressRange Range) {
    bool Any = false;
    while (const Entry *Found = firstIn(Range)) {
      const Entry Old = std::move(ByEnd.extract(Found->Range.end()).mapped());
      const AddressRange Cut = Old.Range.intersection(Range);
      if (Old.Range.Begin < Cut.Begin)
        ByEnd[Cut.Begin] = {{Old.Range.Begin, Cut.Begin - Old.Range.Begin},
                            Old.Value};
      if (Cut.end() < Old.Range.end())
        ByEnd[Old.Range.end()] = {{Cut.end(), Old.Range.end() - Cut.end()},
                                  Old.Value};
      Any = true;
    }
    return Any;
  }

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
    return Found ? Found->Value.get() : nullptr;
  }

  /// Calls Visit(const Entry &) for each that overlaps Range, in order.
  void forEachIn(AddressRange Range, auto Visit) const {
    for (auto Next = ByEnd.upper_bound(Range.Begin);
         Next != ByEnd.end() && Next->second.Range.Begin < Range.end(); ++Next)
      Visit(Next->second);
  }

private:
  std::map<Address, Entry> ByEnd;
};

} // namespace ompxray::access
