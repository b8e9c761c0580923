// A directive's words and clauses, as the user wrote them.
#pragma once

#include "Expressions.h"

namespace ompxray::outline {

/// Region::Omp.
json::Object directiveOf(const Spelling &Source,
                         const OMPExecutableDirective &Directive);

} // namespace ompxray::outline
