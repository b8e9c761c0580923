// Words the copies behind an old value: those that the source asks for and that
// were never made, and those that replaced a kernel's result.
#pragma once

#include "explain/Wording.h"

namespace ompxray {

/// Mentions the updates of Host, a part of Mapping, that copied nothing in that
/// direction. Where the compiler is to blame, the way around that replaces the
/// fix, so call these two last.
void describeSkippedUpdates(DiagnosticBuilder &Out, const Allocation &Mapping,
                            const CopyState &State, AddressRange Host,
                            bool ToDevice);

/// The same for a map clause of the directive At, which may be null.
void describeDroppedCopy(DiagnosticBuilder &Out, const Allocation &Mapping,
                         const Site *At, bool ToDevice);

inline constexpr const char *OverwrittenResultHeadline =
    "a copy to the device has overwritten a kernel's result";
/// Names the kernel and the copy of Lost.
void describeOverwritingCopy(DiagnosticBuilder &Out, const HostRead &Lost,
                             const Allocation &Mapping);

} // namespace ompxray
