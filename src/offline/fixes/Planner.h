// Plans the edits for the findings of a report.
#pragma once

#include "explain/Diagnostic.h"
#include "offline/fixes/ProgramSources.h"

namespace ompxray {

/// The exact edits of one process's findings so far, with their variables.
using ClaimedEdits = std::multimap<std::string, std::pair<Edit, std::string>>;

/// Found must have a remedy. If the plan has steps, they become its fix. An
/// edit that conflicts with a claimed one is for review, or else neither would
/// ever be applied.
PlannedEdits planEdits(ProgramSources &Sources, Diagnostic &Found,
                       ClaimedEdits &Claimed);

} // namespace ompxray
