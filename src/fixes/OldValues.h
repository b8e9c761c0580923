// Tells a forgotten copy back from a program that keeps its old values on
// purpose.
#pragma once

#include "fixes/FixBuilder.h"

namespace ompxray {

/// If so, a copy back could break a correct program.
bool mayMeanOldValues(FixBuilder &Edits, const HostRead &Read);

} // namespace ompxray
