// Words the finding for a suspect pointer: what happens, and the fix.
#pragma once

#include "checks/Evidence.h"
#include "checks/Suspect.h"
#include "model/Finding.h"

namespace ompxray {

Finding explain(Evidence &Known, const Launch &Within, const Suspect &Pointer);

/// "captured by value", "used with no map clause", ...
std::string_view phraseOf(const Argument &Item);

} // namespace ompxray
