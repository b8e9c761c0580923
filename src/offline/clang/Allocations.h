// How many elements a function gives its pointers and arrays.
#pragma once

#include "Variables.h"

namespace ompxray::outline {

/// FunctionOutline::Allocations.
json::Array allocationsIn(const Spelling &Source, const FunctionDecl &Function,
                          const Variables &Names);

} // namespace ompxray::outline
