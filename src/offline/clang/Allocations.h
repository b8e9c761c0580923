// How many elements a function gives its pointers and arrays.
#pragma once

#include "Variables.h"

namespace ompxray::outline {

/// Whether it is null, or comes straight from an allocator or its wrapper.
bool isNewMemory(const Spelling &Source, const Expr &Value);

/// FunctionOutline::Allocations.
json::Array allocationsIn(const Spelling &Source, const FunctionDecl &Function,
                          const Variables &Names);

} // namespace ompxray::outline
