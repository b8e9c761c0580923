// Applies the rules of findings/Downgrades.def, at each stage of a verdict.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// For a pointer inside an object. It depends on the object alone, so it can be
/// cached with it.
Downgrade downgradeInObject(Symbols &Program, const BadPointer &Pointer);

/// Keeps Pointer.Reason if that is set.
Downgrade downgradeAtLaunch(CheckContext &Ctx, const Launch &L,
                            const BadPointer &Pointer);

/// Keeps Pointer.Reason unless Pointer.Use gives a better one.
Downgrade downgradeAfterKernel(const BadPointer &Pointer);

/// A finding about an access, with its severity lowered if a rule applies.
Finding downgraded(Finding Found);

} // namespace ompxray
