// A directive's words and clauses, as the user wrote them.
#pragma once

#include "Uses.h"

namespace ompxray::outline {

/// Statement::Omp.
json::Object directiveOf(const Spelling &Source, UseFinder &Storage,
                         const OMPExecutableDirective &Directive);

} // namespace ompxray::outline
