// Writes a merged report as SARIF 2.1.0.
#pragma once

#include "offline/merge/MergedReport.h"

#include <span>

namespace ompxray {

/// Paths under the working folder are written relative to it.
std::string sarifText(std::span<const MergedFinding> Findings,
                      const Summary &Totals, std::string_view Version);

} // namespace ompxray
