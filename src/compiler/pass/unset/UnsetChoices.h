// Makes a branch that only chooses between values count as the select that the
// optimizer might have made of it.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// Such a branch is then no use of its condition. Each of its results passes
/// through a new select with two equal operands, for the caller to remove.
std::vector<llvm::SelectInst *> tieChoicesToConditions(llvm::Function &Code);

} // namespace ompxray::pass
