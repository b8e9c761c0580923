// Sections that reach outside their host object.
#pragma once

#include "checks/HostObjects.h"
#include "model/Diagnostic.h"

namespace ompxray {

/// Item does not lie within Object. Reached is a mapping that it runs into.
Diagnostic explainOverrun(CheckContext &Ctx, const DirectiveItems &Directive,
                          const MapItem &Item, const HostObject &Object,
                          const std::optional<Allocation> &Reached);

} // namespace ompxray
