// Why host memory has read traps that no live mapping accounts for.
#pragma once

#include "checks/access/device/TrackedSection.h"
#include "model/StackFrame.h"

namespace ompxray::access {

struct StaleHostRange {
  AddressRange Host;
  /// What a read of it would be, but for its bytes and code.
  HostRead Read;
  /// Set for a local variable.
  std::optional<StackFrame> Frame;
  /// We will know when the host data is freed or goes out of scope, and have
  /// seen all its copies.
  bool IsTrusted = true;
};

/// The frame of this thread that holds Inside, if any. From then on, rebuilt
/// code removes the read traps of each variable that goes out of scope, since a
/// change of its bytes would hide the traps beside them.
std::optional<StackFrame> watchFrameAround(Address Inside);

/// For old values in Host, a part of Section. Call it on the construct's
/// thread.
StaleHostRange oldValuesIn(AddressRange Host, const TrackedSection &Section,
                           const HostRead &Read);

} // namespace ompxray::access
