// The program's own calls that led to a construct or to a host access. Ask on
// the thread where that happens, unless the site has a stack of its own.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// The site's own place, then its callers'. Never empty.
std::vector<Place> callChainOf(CheckContext &Ctx, const Site &Where);

/// The call chain of the check in rebuilt host code that returns to Code.
std::vector<Place> hostFramesAt(CheckContext &Ctx, Address Code);

} // namespace ompxray
