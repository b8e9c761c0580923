// What the descriptors of Fortran's arrays say about a kernel's bad access.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// The bounds in the device's descriptor of that mapped array, if they are not
/// the host's. It searches memory, so ask only for a new finding.
std::optional<ArrayBounds> staleBoundsOf(CheckContext &Ctx, const Launch &L,
                                         const Allocation &Array);

/// The declare target arrays that the host has allocated, and whose data is not
/// on that device.
std::vector<const Variable *> unmappedGlobalArrays(CheckContext &Ctx,
                                                   int DeviceNumber);

} // namespace ompxray
