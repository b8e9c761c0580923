// Clauses that the mapping table makes fail, or do nothing.
#pragma once

#include "checks/Evidence.h"
#include "model/Clause.h"
#include "model/Finding.h"

namespace ompxray {

/// Item overlaps Other without lying inside it, and the runtime will abort.
/// Other has no target if it comes from the same directive.
Finding explainExtension(Evidence &Known, const Clauses &Directive,
                         const Clause &Item, const Allocation &Other);

/// Item has to be mapped already, and is not, or only in the part Partly.
Finding explainAbsence(Evidence &Known, const Clauses &Directive,
                       const Clause &Item,
                       const std::optional<Allocation> &Partly);

} // namespace ompxray
