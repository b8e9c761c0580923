// What is known about an access that went wrong, in rebuilt code.
#pragma once

#include "model/Allocation.h"

#include <optional>

namespace ompxray {

struct KernelAccess {
  enum class Action : std::uint8_t { Read, Write, Update, Call };

  Action Kind = Action::Read;
  AddressRange Bytes;
  /// The pointer that the address was computed from.
  Address Base = 0;
  /// The access's own line, then the inlined calls around it. Never empty.
  std::vector<Place> Where;
  unsigned Team = 0, Thread = 0;
  bool WasSkipped = false;
};

struct Staleness {
  /// A return address beside a host write to the section, or 0.
  Address HostWriter = 0;
  /// Code that was not rebuilt has had the section's device address.
  bool MayBeOverwritten = false;
};

struct HostRead {
  /// Of the host, and inside Mapping unless that is a block.
  AddressRange Bytes;
  /// The return address of the check in front of it.
  Address Code = 0;
  Allocation Mapping;
  /// The kernel that wrote the device copy, or else the copy that did the harm.
  const Site *Cause = nullptr;
  /// Set if the mapping is gone.
  std::optional<const Site *> ReleasedAt;
  /// Code that was not rebuilt has had the host address since.
  bool MayBeOverwritten = false;
  /// Set if a copy has replaced the host's own newer value: as
  /// Staleness::HostWriter.
  std::optional<Address> OverwrittenWriter;
};

/// A kernel assigned its private copy of a scalar that is also mapped.
struct PrivateWrite {
  const Site *Launched = nullptr;
  Place Assigned;
};

} // namespace ompxray
