// Tells the library what each target or OpenACC directive names.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// Before omplower, while the clauses still lead to the program's variables. It
/// also announces the bounds of arrays that have no descriptor.
void readDirectives(function &Code);

/// After omplower, which has decided what libgomp is given.
void announceDirectives(function &Code);

} // namespace ompxray::plugin
