// Announces the shape of each array section in a Fortran update. GCC gives
// libgomp all bytes from its first element on, also those between its columns.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// For a body that has not been through omplower.
void announceSections(gimple_seq *Body);

} // namespace ompxray::plugin
