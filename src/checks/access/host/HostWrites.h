// Host writes to mapped data, kept until a kernel could read the old values.
#pragma once

#include "support/Address.h"
#include "support/Guarded.h"

#include <map>

namespace ompxray::access {

/// Thread-safe. A process has only one.
class HostWrites {
public:
  /// The first write of each instruction to each page, by page and instruction.
  using FirstWrites = std::map<std::pair<Address, Address>, AddressRange>;

  /// A write has sprung a trap. Code is its check's return address, or 0.
  void add(AddressRange Bytes, Address Code);
  /// True only if add() would change nothing.
  static bool covers(AddressRange Bytes, Address Code);
  FirstWrites take();

  /// The pages of the writes, with neighbours joined.
  static std::vector<AddressRange> pagesOf(const FirstWrites &All);

private:
  Guarded<FirstWrites> Pending;
};

} // namespace ompxray::access
