// Recognizes a copy that a directive asks for, and that the compiler left out.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// Whether the directive At, which made or released Mapping, names a member's
/// section with a map type that copies in Direction ("to" or "from"), although
/// the runtime was asked for no such copy. clang 19 does that to a pointer to
/// pointers. At may be null.
bool isCopyDropped(CheckContext &Ctx, const Allocation &Mapping, const Site *At,
                   std::string_view Direction);

/// Whether the compiler has dropped a copy into the mapping, or out of it. It
/// would do the same to a new directive on that item.
bool hasDroppedCopy(CheckContext &Ctx, const Allocation &Mapping,
                    const CopyState &State);

} // namespace ompxray
