// One transfer, as the waste check remembers it.
#pragma once

#include "findings/WasteFacts.h"

namespace ompxray::waste {

/// Smaller copies and mappings are scalars and other trifles.
inline constexpr std::uint64_t SmallestSize = 257;

struct Copy {
  const Site *At = nullptr;
  const Variable *Name = nullptr;
  int DeviceNumber = 0;
  AddressRange Target;
  Address Host = 0;
  bool ToDevice = false, IsBlock = false;
  /// Tells the allocation from earlier ones of the same data.
  std::uint64_t Lifetime = 0;
  double Start = 0, Seconds = 0;
  /// Its host data in the access record; none for a block.
  std::size_t Recorded = ~std::size_t{0};

  AddressRange hostRange() const { return {Host, Target.Size}; }
  /// The addresses that stay the same when the data is mapped anew.
  AddressRange data() const { return IsBlock ? Target : hostRange(); }
  Cost cost() const { return {1, Target.Size, Seconds}; }
};

} // namespace ompxray::waste
