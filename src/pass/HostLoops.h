// Replaces the checks in a simple host loop by one for each array, before it.
// The loop can then still be vectorized.
#pragma once

#include "Accesses.h"

#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

struct HoistedAccess {
  Access Original;
  /// All that the loop will touch.
  llvm::Value *Begin, *Size;
  llvm::Instruction *Before;
};

/// Moves accesses from Remaining to the result, which is in the order in which
/// to check them.
std::vector<HoistedAccess> hoistFromLoops(std::vector<Access> &Remaining,
                                          llvm::Function &Code,
                                          llvm::FunctionAnalysisManager &Facts);

} // namespace ompxray::pass
