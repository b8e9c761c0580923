// Names the items of a directive that was not rebuilt. libgomp is given only
// addresses, so they are held against those of the variables in scope.
#pragma once

#include "frontends/libgomp/Abi.h"
#include "frontends/libgomp/Directives.h"

namespace ompxray::gomp {

/// One for each item. The site's call must be on the stack.
std::vector<ItemDescription> nameByAddress(const MapArrays &Arrays,
                                           const Site &Where, int DeviceNumber);

} // namespace ompxray::gomp
