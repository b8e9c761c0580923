// Finds out what an address is.
#pragma once

#include "checks/CheckContext.h"
#include "model/PointerFacts.h"

namespace ompxray {

/// Translated says that the runtime would look Value up in the device's table.
/// It matters for memory that is mapped and is also valid as it is, such as
/// managed memory. DeviceNumber must exist.
PointerFacts classify(CheckContext &Ctx, Address Value, int DeviceNumber,
                      bool Translated);

/// A copy of DeviceTables::findTarget's answer.
std::optional<Allocation> findAllocation(CheckContext &Ctx, Address Target);

/// PointerAttributes::Identity of the device memory at Target; 0 if nobody can
/// say.
std::uint64_t identityOf(const Device &On, Address Target);

} // namespace ompxray
