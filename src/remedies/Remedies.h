// Chooses the kind of change that mends a finding, and records what
// ompxray-report needs in order to plan its edits.
#pragma once

#include "findings/CheckContext.h"
#include "findings/Remedy.h"

namespace ompxray {

/// Empty where no change to a directive can mend the finding. Call it on the
/// finding's own thread, whose stack gives the callers.
std::optional<Remedy> remedyFor(CheckContext &Ctx, const Finding &Found);

} // namespace ompxray
