// Words the copies that the source asks for, and that were never made.
#pragma once

#include "explain/Wording.h"

namespace ompxray {

/// Mentions the updates of Host, a part of Mapping, that copied nothing in that
/// direction. Where the compiler is to blame, the way around that replaces the
/// fix, so call these two last.
void describeSkippedUpdates(DiagnosticBuilder &Text, const Allocation &Mapping,
                            const CopyState &State, AddressRange Host,
                            bool ToDevice);

/// The same if isCopyDropped() holds for a map clause.
void describeDroppedCopy(DiagnosticBuilder &Text, const Allocation &Mapping,
                         const Site *At, bool ToDevice);

} // namespace ompxray
