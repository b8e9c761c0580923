// Announces the scalars that a compute construct assigns, and that it may get
// by value. It must see the front end's trees: only there can a variable still
// be given an address, at which the host's later reads are checked.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

void announceAssignedScalars(tree Function);

} // namespace ompxray::plugin
