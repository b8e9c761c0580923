// Turns tallies into findings.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray::waste {

/// One for each kind, source line and variable, the costliest first. Trifles
/// are left out.
std::vector<Finding> findingsFrom(CheckContext &Ctx,
                                  std::vector<WastedWork> Sums);

} // namespace ompxray::waste
