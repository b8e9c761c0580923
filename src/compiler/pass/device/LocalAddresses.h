// Has rare code on an NVIDIA GPU compute its addresses anew.
//
// A load adds a constant offset for free, but a call needs the sum. The
// optimizer would keep each such sum in registers all through a loop, and a
// kernel that needs more registers runs fewer threads at once.
#pragma once

#include <llvm/IR/BasicBlock.h>

namespace ompxray::pass {

/// The first block is the only entry to the others.
void keepAddressesLocal(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

} // namespace ompxray::pass
