// Finds the variables that a kernel shares with its regions and helpers, and
// that none of them gives a first value.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// Before optimization: a read of the variable, if all its accesses can be
/// found, and each write of it depends on a read of it. Otherwise null.
llvm::Instruction *readOfNeverSet(llvm::AllocaInst &Variable);

} // namespace ompxray::pass
