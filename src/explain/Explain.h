// Puts a finding into words.
#pragma once

#include "explain/Diagnostic.h"
#include "findings/CheckContext.h"

namespace ompxray {

/// Wording is slow, so call this only for a finding that is new. Call it on the
/// finding's own thread, whose stack gives the callers.
Diagnostic explain(CheckContext &Ctx, const Finding &Found);

} // namespace ompxray
