// How the statement of a target construct goes through its arrays.
#pragma once

#include "KernelLoops.h"
#include "Uses.h"

namespace ompxray::outline {

/// Statement::Arrays.
json::Array arraysOf(const Spelling &Source, UseFinder &Storage,
                     const OMPExecutableDirective &Kernel,
                     const KernelLoops &Loops);

} // namespace ompxray::outline
