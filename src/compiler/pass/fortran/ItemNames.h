// Names the map items that flang makes for variables with no clause.
#pragma once

#include "compiler/pass/fortran/HostRegions.h"

namespace ompxray::pass {

/// Also keeps the region's host version whole, since the library reads the
/// types of the items from its debug information.
void nameImplicitItems(const HostRegion &Region);

} // namespace ompxray::pass
