// What a copy to the device carries along, or destroys, besides its values.
#pragma once

#include "checks/access/Checker.h"

namespace ompxray::access {

/// A directive is about to copy Part of a mapping from its own host data. Bytes
/// that the host holds wrongly stay wrong on the device. Hold a CheckerLock.
void uploadMapped(Checker &Checks, DeviceChecker &Device, TrackedSection &Into,
                  AddressRange Part, const Site &At);

/// For a copy from Source, on a device, to Destination, an address of another
/// section.
UnsetUpload unsetToCopy(Checker &Checks, const CopyBack &Source,
                        Address Destination, const Site *At);

} // namespace ompxray::access
