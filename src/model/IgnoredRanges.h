// The memory on which the program has declared findings to be meant.
#pragma once

#include "options/Options.h"
#include "support/Address.h"
#include "support/Guarded.h"

#include <atomic>
#include <optional>
#include <vector>

namespace ompxray {

/// The memory that a finding is about, as ompx_ignore_range may name it.
using Subjects = std::array<AddressRange, 2>;

/// Thread-safe. While it is empty, it takes no lock.
class IgnoredRanges {
public:
  void add(AddressRange Range, Options::KindSet Kinds);
  /// Drops those that begin in memory whose life ends.
  void forget(AddressRange Freed);

  /// The kinds that are meant on any of it.
  Options::KindSet kindsOn(const Subjects &About);
  /// The range around Inside on which Kind is meant.
  std::optional<AddressRange> around(Address Inside, FindingKind Kind);
  std::vector<AddressRange> all();

private:
  struct Entry {
    AddressRange Range;
    Options::KindSet Kinds;
  };

  std::atomic<bool> WasUsed = false;
  Guarded<std::vector<Entry>> Entries;
};

} // namespace ompxray
