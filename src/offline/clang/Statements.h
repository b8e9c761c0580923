// A function's statements, with the ways that control takes through them.
#pragma once

#include "StorageNames.h"

namespace ompxray::outline {

/// Sets a FunctionOutline's Body and IsIrregular.
void addBody(const Spelling &Source, const CallGraph &Calls,
             StorageNames &Names, const FunctionDecl &Function,
             json::Object &Into);

} // namespace ompxray::outline
