// Host writes to mapped data, kept until a kernel could read the old values.
#pragma once

#include "support/Address.h"
#include "support/Guarded.h"

#include <array>
#include <map>

namespace ompxray::access {

/// Thread-safe.
class HostWrites {
public:
  /// The first write of each instruction to each page, by page and instruction.
  using FirstWrites = std::map<std::pair<Address, Address>, AddressRange>;

  /// A write has sprung a trap. Code is its check's return address, or 0.
  void add(AddressRange Bytes, Address Code);
  FirstWrites take();

  /// The pages of the writes, with neighbours joined.
  static std::vector<AddressRange> pagesOf(const FirstWrites &All);

private:
  static constexpr Address PageSize = 1 << 12;

  std::atomic<std::size_t> &listingOf(std::size_t Hash) {
    return Listed[Hash % Listed.size()];
  }

  Guarded<FirstWrites> Pending;
  /// Hashes of keys that are in Pending, which spare most writes its lock.
  std::array<std::atomic<std::size_t>, 1024> Listed{};
};

} // namespace ompxray::access
