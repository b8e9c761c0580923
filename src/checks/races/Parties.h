// Turns sites, strands and stack addresses into the facts of a race.
#pragma once

#include "checks/races/Worker.h"

namespace ompxray::races {

/// IsOfTeams says at which level it races.
KernelParty partyOf(const layout::RaceSite &Site, const Strand &By,
                    bool IsOfTeams);

/// For an access that lies in no allocation.
SharedLocal localAt(const Team &Of, const layout::RaceSite &Site,
                    Address Target);

} // namespace ompxray::races
