// Places the checks of the values that decide something, as few as will do.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

namespace ompxray::pass {

struct UnsetUse {
  llvm::Instruction *By;
  llvm::WeakTrackingVH Origin;
  /// Null if the origin alone tells that the value is unset.
  llvm::WeakTrackingVH Bits;
};

/// Uses come in reverse post order. Report(At, Token, By) adds the code for a
/// token that may still be 0.
/// Without Branches, that code also runs for a token of 0.
void checkUses(llvm::ArrayRef<UnsetUse> Uses, bool Branches,
               llvm::function_ref<void(llvm::IRBuilder<> &, llvm::Value *,
                                       const llvm::Instruction &)>
                   Report);

} // namespace ompxray::pass
