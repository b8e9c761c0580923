// Marks the iterations that a kernel's gangs, teams and threads share. The
// host's version of a kernel runs them in order, so the race check learns of
// them only by these marks.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// Both need a body that omplower has not seen.
bool sharesLoops(gomp_target &Directive);
void markLoops(function &Code);

} // namespace ompxray::plugin
