// Checks a function's loads and stores, after inlining and before the loop
// optimizations, which would hide their base pointers.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

void checkAccesses(function &Code);

} // namespace ompxray::plugin
