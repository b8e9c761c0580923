// Sections that reach outside their host object.
#pragma once

#include "checks/HostObjects.h"
#include "model/Finding.h"

namespace ompxray {

/// Item does not lie within Object. Reached is a mapping that it runs into.
Finding explainOverrun(Evidence &Known, const Clauses &Directive,
                       const Clause &Item, const HostObject &Object,
                       const std::optional<Allocation> &Reached);

} // namespace ompxray
