// Puts a rebuilt kernel's bad accesses into words.
#pragma once

#include "checks/BadPointer.h"
#include "checks/CheckContext.h"
#include "model/BadAccess.h"
#include "model/Diagnostic.h"

namespace ompxray {

/// Of the host, of another device, or freed. Facts are the carrier's, or
/// without one the address's.
Diagnostic explainForeignAccess(CheckContext &Ctx, const Launch &L,
                                const KernelAccess &Access,
                                const PointerFacts &Facts,
                                const std::optional<BadPointer> &Carrier);

Diagnostic explainNullAccess(CheckContext &Ctx, const Launch &L,
                             const KernelAccess &Access);

/// Through the reference to a `declare target link` variable, called Name.
Diagnostic explainUnlinkedAccess(CheckContext &Ctx, const Launch &L,
                                 const KernelAccess &Access,
                                 const std::string &Name);
inline constexpr const char *LinkRule =
    "Such a variable is on the device only while it is mapped, and a use "
    "inside a called function does not map it.";
inline std::string linkFix(const std::string &Name) {
  return "add map(" + Name + ") to the launch, or map it earlier";
}

/// Section is the one that the access's base came from.
Diagnostic explainOutOfSection(CheckContext &Ctx, const Launch &L,
                               const KernelAccess &Access,
                               const Allocation &Section, bool MayBeShifted);
Diagnostic explainUnsetRead(CheckContext &Ctx, const Launch &L,
                            const KernelAccess &Access,
                            const Allocation &Section);

Diagnostic explainStaleRead(CheckContext &Ctx, const Launch &L,
                            const KernelAccess &Access,
                            const Allocation &Section, Staleness Stale);

} // namespace ompxray
