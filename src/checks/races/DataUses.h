// What constructs do with whole mappings. That shows some races on any device,
// and with no rebuild.
#pragma once

#include "events/Events.h"
#include "findings/CheckContext.h"

namespace ompxray::races {

struct DataUse {
  enum class Role : std::uint8_t {
    /// The construct is given the data, and finds it mapped.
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
  /// Null for Misses. An update's Needs has none either.
  std::shared_ptr<const Allocation> Mapping;
  /// False for a pointer to constants.
  bool MayWrite = true;
  /// What the construct's clause asks for.
  bool CopiesIn = false, CopiesBack = false;
};

/// Of a kernel whose arguments are ready, or of an update.
std::vector<DataUse> dataGivenTo(CheckContext &Ctx, const Construct &C);
/// Of an exit that has released nothing yet.
std::vector<DataUse> dataLoweredBy(CheckContext &Ctx, const Construct &C);

/// Once their construct has given up its references: those of these uses that
/// have ended a mapping, as Inherits or Unmaps.
std::vector<DataUse> dataEndedAmong(CheckContext &Ctx,
                                    std::vector<DataUse> Uses);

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
