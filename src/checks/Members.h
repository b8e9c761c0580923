// Judges the pointers inside everything that a kernel can reach.
#pragma once

#include "checks/ObjectWalk.h"

namespace ompxray {

/// Appends to Suspects, which holds those among the arguments themselves.
/// Returns what the walk's limits left out.
std::set<std::string> judgeMembers(Evidence &Known, const Launch &Within,
                                   WalkMemory &Remembered,
                                   std::vector<Suspect> &Suspects);

} // namespace ompxray
