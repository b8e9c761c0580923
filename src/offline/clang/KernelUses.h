// What the statement of a target construct does with its variables.
#pragma once

#include "KernelLoops.h"

namespace ompxray::outline {

/// Region::Arrays.
json::Array arraysOf(const Spelling &Source,
                     const OMPExecutableDirective &Kernel,
                     const KernelLoops &Loops);
/// Region::Scalars.
json::Array scalarsOf(const Spelling &Source,
                      const OMPExecutableDirective &Kernel);

} // namespace ompxray::outline
