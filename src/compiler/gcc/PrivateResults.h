// Announces the private copies in which a compute construct leaves a result: it
// stores values there that flow nowhere else.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// For a function as its front end has made it.
void announcePrivateResults(tree Function);

} // namespace ompxray::plugin
