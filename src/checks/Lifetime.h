// Mappings that outlive their host data, or the program.
#pragma once

#include "checks/Evidence.h"
#include "model/Clause.h"
#include "model/Finding.h"

namespace ompxray {

/// How is the routine at Where that ends the life of Mapping's host data.
Finding explainFree(Evidence &Known, const Allocation &Mapping,
                    const Site &Where, std::string_view How);

/// Mapping is of a local variable of Frame, which has returned.
Finding explainReturn(Evidence &Known, const Allocation &Mapping,
                      const StackFrame &Frame);

/// Item finds Orphan, whose host data has died, in the table.
Finding explainInheritance(Evidence &Known, const Clauses &Directive,
                           const Clause &Item, const Allocation &Orphan);

/// Item's own host data has died. FreedAt is null if that is not known, or if
/// it was a local variable.
Finding explainDeadData(Evidence &Known, const Clauses &Directive,
                        const Clause &Item, const Site *FreedAt, bool Deferred);

/// One finding for each directive and variable that is still mapped.
std::vector<Finding> findLeaks(Evidence &Known, const DeviceSnapshot &Tables);

/// Whether a local variable that is mapped at exit has outlived its function.
/// main's own have, but that harms nothing.
bool outlivedItsFunction(Symbols &Program, const Allocation &Mapping,
                         const StackFrame &Frame);

} // namespace ompxray
