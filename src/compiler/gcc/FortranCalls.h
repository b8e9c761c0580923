// Checks the arrays and the items of input and output that libgfortran is
// given.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// False unless Name is of libgfortran.
bool checkFortranCall(gcall *Call, std::string_view Name, bool InKernel);

} // namespace ompxray::plugin
