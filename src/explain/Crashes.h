// Words a crash of which little is known.
#pragma once

#include "explain/Diagnostic.h"

namespace ompxray {

/// For when the records that a full report needs are damaged.
Diagnostic crashInBrief(int Signal, const Place &LatestLaunch);

} // namespace ompxray
