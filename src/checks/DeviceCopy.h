// Reads what a kernel will find in device memory.
#pragma once

#include "model/Launch.h"

#include <span>

namespace ompxray {

/// Whether the launch itself allocates or writes any of Range.
bool isTouchedBy(const Launch &L, AddressRange Range);

/// The bytes as they are now; false if the device cannot be read.
bool readFromDevice(const Device &On, Address Begin, std::span<std::byte> Into);

/// Fills Into from the device address Begin, inside Holder. The launch's own
/// transfers may still be queued, so their bytes come from their sources. Bytes
/// that were never copied read as 0. False if the device cannot be read.
bool readDeviceCopy(const Launch &L, const Allocation &Holder, Address Begin,
                    std::span<std::byte> Into);

} // namespace ompxray
