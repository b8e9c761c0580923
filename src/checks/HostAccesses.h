// Puts into words how rebuilt host code came by a wrong value.
#pragma once

#include "checks/CheckContext.h"
#include "model/BadAccess.h"
#include "model/Diagnostic.h"

namespace ompxray {

/// Call these two on the reading thread, whose stack gives the callers.
Diagnostic explainUnsetHostRead(CheckContext &Ctx, const HostRead &Read);
Diagnostic explainStaleHostRead(CheckContext &Ctx, const HostRead &Read);
/// Read.Cause is the nowait construct that had yet to copy the value back.
Diagnostic explainEarlyRead(CheckContext &Ctx, const HostRead &Read);

Diagnostic explainLostWrite(CheckContext &Ctx, const Allocation &Mapping,
                            const PrivateWrite &Write, const Site &FetchedAt);

} // namespace ompxray
