// Sections that reach outside their host object.
#pragma once

#include "checks/HostObjects.h"
#include "model/Finding.h"

namespace ompxray {

/// Item does not lie within Object.
Finding explainOverrun(Evidence &Known, const Clauses &Directive,
                       const Clause &Item, const HostObject &Object);

} // namespace ompxray
