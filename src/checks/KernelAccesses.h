// Puts a rebuilt kernel's bad accesses into words.
#pragma once

#include "checks/Evidence.h"
#include "checks/Suspect.h"
#include "model/BadAccess.h"
#include "model/Finding.h"

namespace ompxray {

/// Of the host, of another device, or freed. Facts are the carrier's, or
/// without one the address's.
Finding explainForeignAccess(Evidence &Known, const Launch &Within,
                             const KernelAccess &Tried,
                             const PointerFacts &Facts,
                             const std::optional<Suspect> &Carrier);

Finding explainNullAccess(Evidence &Known, const Launch &Within,
                          const KernelAccess &Tried);

/// Through the reference to a `declare target link` variable, called Name.
Finding explainUnlinkedAccess(Evidence &Known, const Launch &Within,
                              const KernelAccess &Tried,
                              const std::string &Name);
inline constexpr const char *LinkRule =
    "Such a variable is on the device only while it is mapped, and a use "
    "inside a called function does not map it.";
inline std::string linkFix(const std::string &Name) {
  return "add map(" + Name + ") to the launch, or map it earlier";
}

/// Section is the one that the access's base came from.
Finding explainOutOfSection(Evidence &Known, const Launch &Within,
                            const KernelAccess &Tried,
                            const Allocation &Section, bool MayBeShifted);
Finding explainUnsetRead(Evidence &Known, const Launch &Within,
                         const KernelAccess &Tried, const Allocation &Section);

Finding explainStaleRead(Evidence &Known, const Launch &Within,
                         const KernelAccess &Tried, const Allocation &Section,
                         Staleness Stale);

} // namespace ompxray
