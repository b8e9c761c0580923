// What constructs do with whole mappings. That shows some races on any device,
// and with no rebuild.
#pragma once

#include "events/Events.h"
#include "findings/CheckContext.h"

namespace ompxray::races {

struct DataUse {
  enum class Role : std::uint8_t {
    /// The construct is given the data, and would map it for itself.
    Maps,
    /// It is given the data, and counts on finding it mapped.
    Needs,
    /// As Needs, but the data is not mapped.
    Misses,
    /// It held the last reference to data that it had not mapped itself.
    Inherits,
    /// An exit, which gives up a reference, and may end the mapping.
    Lowers,
    Unmaps,
    /// An update.
    Sends,
    Fetches,
  };

  Role Is;
  int DeviceNumber = 0;
  /// On the host. A pointer stands for one byte.
  AddressRange Bytes;
  /// Set for the roles from Inherits on.
  std::shared_ptr<const Allocation> Mapping;
  /// False for a pointer to constants.
  bool MayWrite = true;
};

/// Of a kernel whose arguments are ready, or of an update.
std::vector<DataUse> dataGivenTo(CheckContext &Ctx, const Construct &C);
/// Of an exit that has released nothing yet.
std::vector<DataUse> dataLoweredBy(CheckContext &Ctx, const Construct &C);

struct ConstructUses {
  const Site *Construct;
  std::span<const DataUse> All;
  /// Its accesses are compared one by one with copies.
  bool HasFootprint;
};

/// Whichever of the two has run first, the same race is found.
std::vector<ConstructRace> conflictsBetween(ConstructUses First,
                                            ConstructUses Second);

} // namespace ompxray::races
