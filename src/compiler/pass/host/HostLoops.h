// Gives the host's simple loops a second version, with one check for each array
// before it. That version can be vectorized. It runs unless the loop has unset
// values to follow.
#pragma once

#include "compiler/pass/common/Accesses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

struct HoistedAccess {
  Access Original;
  /// All that the loop will touch.
  llvm::Value *Begin, *Size;
};

/// Accesses() lists those that need checks. Check(Range, Before) is called in
/// the order in which to check them. operationsOf() then leaves out the
/// accesses that these checks stand for.
void versionHostLoops(
    llvm::Function &Code, llvm::FunctionAnalysisManager &Facts,
    const std::function<std::vector<Access>()> &Accesses,
    llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &,
                                     const HoistedAccess &)>
        MayBeUnset,
    llvm::function_ref<void(const HoistedAccess &, llvm::Instruction *)> Check);

} // namespace ompxray::pass
