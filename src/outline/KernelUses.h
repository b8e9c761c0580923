// What the statement of a target construct does with its variables.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

/// Region::Arrays.
json::Array arraysOf(const Spelling &Source,
                     const OMPExecutableDirective &Kernel);
/// Region::Scalars.
json::Array scalarsOf(const Spelling &Source,
                      const OMPExecutableDirective &Kernel);

} // namespace ompxray::outline
