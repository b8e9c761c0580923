// Says why a suspect pointer is only a note.
#pragma once

#include "checks/BadPointer.h"
#include "checks/Describer.h"

namespace ompxray {

/// A sentence; empty for a pointer that has no excuse.
std::string excuseOf(CheckContext &Ctx, Describer &Words,
                     const BadPointer &Pointer);

} // namespace ompxray
