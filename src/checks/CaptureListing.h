// Lists all that a closure or a functor holds, as a debugger would.
#pragma once

#include "checks/Listing.h"

namespace ompxray {

/// "ok", or the severity of the suspect that has this path.
const char *verdictOn(const std::string &Path, const Launch &L,
                      std::span<const BadPointer> BadPointers);

/// Object is one of L's arguments, and is read on the host.
Listing listCaptures(CheckContext &Ctx, const Launch &L, const Argument &Object,
                     std::span<const BadPointer> BadPointers);

} // namespace ompxray
