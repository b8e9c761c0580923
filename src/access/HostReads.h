// Judges the host reads that spring a trap.
#pragma once

#include "access/HostTraps.h"

namespace ompxray::access {

/// Code is the return address of the check. OnlyCopies says that the value is
/// stored elsewhere and not used.
void judgeHostRead(AddressRange Bytes, bool OnlyCopies, Address Code);

/// Code that was not rebuilt gets a pointer, and may write from there on. That
/// goes unseen where it stores the values that the host had.
void hostDataLent(Address Begin);

} // namespace ompxray::access
