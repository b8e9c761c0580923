// Judges the pointers inside everything that a kernel can reach.
#pragma once

#include "checks/ObjectWalk.h"

namespace ompxray {

/// Appends to Suspects, which holds those among the arguments themselves.
/// Returns what the walk's limits left out.
std::set<std::string> judgeMembers(Evidence &Known, const Launch &Within,
                                   WalkMemory &Remembered,
                                   std::vector<Suspect> &Suspects);

/// Whether the kernel could set the pointer before it uses it.
bool mayBeSetByKernel(const Launch &Within, const Suspect &Pointer);
/// After that kernel: whether the pointer is now one that kernels can use.
bool wasSetByKernel(Evidence &Known, const Launch &Within,
                    const Suspect &Pointer);

} // namespace ompxray
