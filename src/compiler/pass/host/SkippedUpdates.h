// Tells the library what a target update would have copied, when its if clause
// is false or the compiler has dropped its direction. The runtime copies
// nothing then.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization, which would take the map arrays apart.
void announceSkippedUpdates(llvm::Module &Unit);

} // namespace ompxray::pass
