// Words the finding for a suspect pointer: what happens, and the fix.
#pragma once

#include "checks/BadPointer.h"
#include "checks/CheckContext.h"
#include "model/Diagnostic.h"

namespace ompxray {

Diagnostic explain(CheckContext &Ctx, const Launch &L,
                   const BadPointer &Pointer);

/// "captured by value", "used with no map clause", ...
std::string_view phraseOf(const Argument &Item);

} // namespace ompxray
