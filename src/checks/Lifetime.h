// Mappings that outlive their host data, or the program.
#pragma once

#include "checks/CheckContext.h"
#include "model/Diagnostic.h"
#include "model/MapItem.h"

namespace ompxray {

/// Deallocator is the routine at Where that ends the life of Mapping's host
/// data.
Diagnostic explainFree(CheckContext &Ctx, const Allocation &Mapping,
                       const Site &Where, std::string_view Deallocator);

/// Mapping is of a local variable of Frame, which has returned.
Diagnostic explainReturn(CheckContext &Ctx, const Allocation &Mapping,
                         const StackFrame &Frame);

/// Item finds Dangling, whose host data has died, in the table.
Diagnostic explainInheritance(CheckContext &Ctx,
                              const DirectiveItems &Directive,
                              const MapItem &Item, const Allocation &Dangling);

/// Item's own host data has died. FreedAt is null if that is not known, or if
/// it was a local variable.
Diagnostic explainDeadData(CheckContext &Ctx, const DirectiveItems &Directive,
                           const MapItem &Item, const Site *FreedAt,
                           bool Deferred);

/// One finding for each directive and variable that is still mapped.
std::vector<Diagnostic> findLeaks(CheckContext &Ctx,
                                  const DeviceSnapshot &Tables);

/// Whether a local variable that is mapped at exit has outlived its function.
/// main's own have, but that harms nothing.
bool outlivedItsFunction(Symbols &Program, const Allocation &Mapping,
                         const StackFrame &Frame);

} // namespace ompxray
