// Says why a suspect pointer is only a note.
#pragma once

#include "checks/Narrator.h"
#include "checks/Suspect.h"

namespace ompxray {

/// A sentence; empty for a pointer that has no excuse.
std::string excuseOf(Evidence &Known, Narrator &Words, const Suspect &Pointer);

} // namespace ompxray
