// Finds the bad pointers inside everything that a kernel can reach.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// Appends to Found, which holds those among the arguments themselves.
void findBadMembers(CheckContext &Ctx, const Launch &L,
                    std::vector<BadPointer> &Found);

} // namespace ompxray
