// Puts into words how rebuilt host code came by a wrong value.
#pragma once

#include "checks/Evidence.h"
#include "model/BadAccess.h"
#include "model/Finding.h"

namespace ompxray {

/// Call these two on the reading thread, whose stack gives the callers.
Finding explainUnsetHostRead(Evidence &Known, const HostRead &Read);
Finding explainStaleHostRead(Evidence &Known, const HostRead &Read);
/// Read.Cause is the nowait construct that had yet to copy the value back.
Finding explainEarlyRead(Evidence &Known, const HostRead &Read);

Finding explainLostWrite(Evidence &Known, const Allocation &Mapping,
                         const PrivateWrite &Write, const Site &FetchedAt);

} // namespace ompxray
