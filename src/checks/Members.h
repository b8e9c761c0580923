// Judges the pointers inside everything that a kernel can reach.
#pragma once

#include "checks/ObjectWalk.h"

namespace ompxray {

/// Appends to BadPointers, which holds those among the arguments themselves.
/// Returns what the walk's limits left out.
std::set<std::string> judgeMembers(CheckContext &Ctx, const Launch &L,
                                   WalkCache &Cache,
                                   std::vector<BadPointer> &BadPointers);

/// Whether the kernel could set the pointer before it uses it.
bool mayBeSetByKernel(const Launch &L, const BadPointer &Pointer);
/// After that kernel: whether the pointer is now one that kernels can use.
bool wasSetByKernel(CheckContext &Ctx, const Launch &L,
                    const BadPointer &Pointer);

} // namespace ompxray
