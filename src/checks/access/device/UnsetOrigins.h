// Works out where the unset values that a kernel has stored came from.
#pragma once

#include "checks/access/device/DeviceChecker.h"
#include "findings/CheckContext.h"

namespace ompxray::access {

/// Tells each section of the values that a launch's records say it got. Hold a
/// CheckerLock.
void noteUnsetOrigins(CheckContext &Ctx, DeviceChecker &Device,
                      std::span<const layout::LogEntry> Records,
                      const Site *Launch);

/// For a record of an unset read. Null if the bytes that it read were blank.
std::shared_ptr<const UnsetOrigin> originOfRead(DeviceChecker &Device,
                                                const layout::LogEntry &Entry);

} // namespace ompxray::access
