// Passes a program's question, whether it runs on a device, to the library. GCC
// would answer for the host, for which it compiles all code.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// For a function as its front end has made it, before any call is folded.
void redirectDeviceQuestions(tree Function);

} // namespace ompxray::plugin
