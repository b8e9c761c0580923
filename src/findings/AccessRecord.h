// In which order the host and the device have used each allocation. A loop
// only raises counts, so this grows with the program and not with its run.
#pragma once

#include "model/Site.h"

#include <map>

namespace ompxray {

/// All that one chain of calls has done of one kind to an allocation.
struct RecordedStep {
  enum class Action : std::uint8_t {
    Map,
    Send,
    Fetch,
    Launch,
    HostRead,
    HostWrite
  };

  bool isOnHost() const { return What >= Action::HostRead; }

  Action What;
  /// The directive; null on the host.
  const Site *At;
  /// With its callers.
  Site Through;
  std::uint64_t Count = 0, Bytes = 0;
  /// Of a launch, as far as rebuilt code has shown: it has read values that a
  /// copy has brought, and it has written.
  bool ReadsSent = false, Writes = false;
  /// How often each step, by its index, has come next.
  std::map<std::size_t, std::uint64_t> Next;
};

/// Of the host. One stands for all of its size that one call has made, each
/// after the one before was freed.
struct RecordedAllocation {
  /// The return address of the allocator's call; 0 if it is unknown.
  Address Allocator = 0;
  std::uint64_t Size = 0;
  /// The first that a directive has given it; may be null.
  const Variable *Name = nullptr;
  /// In the order in which each first happened.
  std::vector<RecordedStep> Steps;
};

struct AccessRecord {
  std::vector<RecordedAllocation> Allocations;
  /// There were more allocations, or more steps of one, than are kept.
  bool IsCutShort = false;
};

} // namespace ompxray
