// The host object behind a section.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// The object that a section is meant to lie in; empty where its extent is not
/// known. A pool counts as one object. A heap object becomes watched, so that
/// we hear when it is freed.
std::optional<HostObject> hostObjectOf(CheckContext &Ctx, const Site &Where,
                                       const MapItem &Item);

} // namespace ompxray
