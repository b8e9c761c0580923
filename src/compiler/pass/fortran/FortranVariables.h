// Keeps what flang's debug information says about variables within the
// library's reach.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

// Call these before the optimizer has run.

/// Has each directive announce the bounds of explicit-shape arrays that are not
/// constant, since those have no descriptor.
void announceArrayBounds(llvm::Module &Unit);

/// Lists each variable with its function, or the optimizer would drop its name.
void retainVariables(llvm::Module &Unit);

} // namespace ompxray::pass
