// Checks the host accesses that spring a trap. Call these with no lock held.
#pragma once

#include "checks/access/Checker.h"
#include "events/Events.h"

namespace ompxray::access {

void checkHostLoad(Checker &Checks, const HostLoad &Load);

/// For a read or a write that may be of device memory.
void checkForDeviceMemory(Checker &Checks, AddressRange Bytes, bool Writes,
                          Address Code);

/// Code that was not rebuilt gets a pointer, and may write from there on. That
/// goes unseen where it stores the values that the host had.
void hostPointerEscaped(Checker &Checks, Address Begin);

} // namespace ompxray::access
