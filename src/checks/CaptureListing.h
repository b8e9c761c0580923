// Lists all that a closure or a functor holds, as a debugger would.
#pragma once

#include "checks/Listing.h"

namespace ompxray {

/// "ok", or the severity of the suspect that has this path.
const char *verdictOn(const std::string &Path, const Launch &Within,
                      std::span<const Suspect> Suspects);

/// Object is one of Within's arguments, and is read on the host.
Listing listCaptures(Evidence &Known, const Launch &Within,
                     const Argument &Object, std::span<const Suspect> Suspects);

} // namespace ompxray
