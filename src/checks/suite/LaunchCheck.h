// Calls the checks of a launch in their order, and passes what each concludes
// to the next.
#pragma once

#include "checks/access/AccessCheck.h"
#include "checks/pointers/PointerCheck.h"
#include "checks/races/RaceCheck.h"

namespace ompxray {

/// Each of these fails alone, and the others then go on without its results.
struct LaunchCheckParts {
  PointerCheck &Pointers;
  AccessCheck &Accesses;
  RaceCheck &Races;
};

std::unique_ptr<Subscriber> makeLaunchCheck(CheckContext &Ctx,
                                            LaunchCheckParts Parts);

} // namespace ompxray
