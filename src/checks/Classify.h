// Finds out what an address is.
#pragma once

#include "findings/CheckContext.h"
#include "model/PointerFacts.h"

namespace ompxray {

/// Translated says that the runtime would look Value up in the device's table.
/// That matters for memory that is mapped and is also valid as it is, such as
/// managed memory. DeviceNumber must exist.
PointerFacts classify(CheckContext &Ctx, Address Value, int DeviceNumber,
                      bool Translated);

} // namespace ompxray
