// Writes a merged report as JSON Lines, with the edits that have been planned.
#pragma once

#include "offline/merge/MergedReport.h"

#include <span>

namespace ompxray {

/// Findings are from MergedReport::causes(). The result is a report too.
std::string mergedJson(std::span<const MergedFinding> Findings, Summary Totals);

} // namespace ompxray
