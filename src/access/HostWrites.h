// Host writes to mapped data, kept until a kernel could read the old values.
#pragma once

#include "access/Checker.h"

namespace ompxray::access {

/// A write has sprung a trap. Code is its check's return address, or 0.
void noteHostWrite(AddressRange Bytes, Address Code);

/// Marks what those writes have made stale, on every device.
void applyHostWrites(Checker &Checks);

} // namespace ompxray::access
