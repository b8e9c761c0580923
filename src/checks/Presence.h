// Clauses that the mapping table makes fail, or do nothing.
#pragma once

#include "checks/CheckContext.h"
#include "model/Diagnostic.h"
#include "model/MapItem.h"

namespace ompxray {

/// Item overlaps Other without lying inside it, and the runtime will abort.
/// Other has no target if it comes from the same directive.
Diagnostic explainExtension(CheckContext &Ctx, const DirectiveItems &Directive,
                            const MapItem &Item, const Allocation &Other);

/// Item has to be mapped already, and is not, or only in the part Partly.
Diagnostic explainAbsence(CheckContext &Ctx, const DirectiveItems &Directive,
                          const MapItem &Item,
                          const std::optional<Allocation> &Partly);

} // namespace ompxray
