// Keeps what released mappings held, so that the host need not fetch a result
// to learn that it is lost unless it reads there.
#pragma once

#include "checks/access/device/Pool.h"
#include "checks/access/device/TrackedSection.h"
#include "support/RangeMap.h"

#include <memory>

namespace ompxray::access {

/// Not synchronized.
class Quarantine {
public:
  /// Before the device copy goes: leaves read traps only on the bytes in which
  /// it differs, or on lines that confirm() can tell that of. False if there
  /// are no such bytes.
  bool keepLostBytes(TrackedSection &Gone, Pool &Blocks);
  /// Of the bytes that kernels wrote in these whole lines, leaves in their
  /// masks just those that were lost.
  void confirm(AddressRange Lines, std::span<ByteMask> Lost);

  /// Before lines of Host become suspect. A copy speaks only for those that
  /// have been so since its mapping was released.
  void settle(AddressRange Host);
  void forget(AddressRange Host) { Copies.cut(Host); }
  void forgetAllIn(const Pool &Blocks);
  /// Gives the memory back if the device has become short of it.
  void makeRoomIn(Pool &Blocks);

private:
  /// A section's states, and then its bytes.
  struct Copy {
    ~Copy() { Blocks.retire(Block); }

    Pool &Blocks;
    AddressRange Block, Host;
    DeviceStates States;
    Address Data;
  };

  void supersede(const TrackedSection &Gone);
  bool add(const TrackedSection &Gone, Pool &Blocks);
  std::uint64_t bytesIn(const Pool &Blocks) const;

  RangeMap<std::shared_ptr<Copy>> Copies;
};

} // namespace ompxray::access
