// A function's statements, with the ways that control takes through them.
#pragma once

#include "StorageNames.h"
#include "Terms.h"

namespace ompxray::outline {

/// Sets a FunctionOutline's Body and IsIrregular. Terms may be null.
void addBody(const Spelling &Source, const CallGraph &Calls,
             StorageNames &Names, TermWriter *Terms,
             const FunctionDecl &Function, json::Object &Into);

} // namespace ompxray::outline
