// Checks what library functions and built-ins do with their arguments.
#pragma once

#include "compiler/gcc/Tokens.h"

namespace ompxray::plugin {

/// InKernel: a kernel may run the function that makes the call.
void checkCall(gcall *Call, bool InKernel, const Tokens &Unset);

/// After a statement that copies memory. The others are expressions.
void noteCopy(gimple *Statement, tree Into, tree From, tree Size,
              bool InKernel);

} // namespace ompxray::plugin
