// Gives a GPU's shape and schedules to the regions that can tell the
// difference, and lets the runtime give the others what is fastest.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization.
void chooseShapes(llvm::Module &Unit);

} // namespace ompxray::pass
