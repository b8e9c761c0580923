// Finds the pointers that a construct's kernel could not use.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// Facts are those of the argument's value. Empty when the pointer is fine.
std::optional<BadPointer> checkArgument(CheckContext &Ctx, const Launch &L,
                                        std::size_t Index,
                                        const PointerFacts &Facts);

/// Appends those among L's arguments, and those inside what they lead to.
void findBadPointers(CheckContext &Ctx, const Launch &L,
                     std::vector<BadPointer> &Found);

/// Call it on the construct's thread.
void reportBadPointers(CheckContext &Ctx, const Launch &L,
                       std::span<const BadPointer> Pointers);

} // namespace ompxray
