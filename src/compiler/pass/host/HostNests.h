// Gives the host's nests of loops a second version with no checks at all. It
// runs if none of the objects that the nest uses has a trap, as is usual for
// all but the data that is on a device at the time.
#pragma once

#include "compiler/pass/common/Accesses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

struct ObjectOfNest {
  /// The first that the nest makes.
  const llvm::Instruction *By;
  llvm::Value *Base;
  /// 0 unless it is a variable.
  uint64_t Size;
  bool Writes;
};

/// Accesses() lists those that need checks. operationsOf() then leaves out
/// those of the second versions.
void versionHostNests(
    llvm::Function &Code, llvm::FunctionAnalysisManager &Facts,
    llvm::function_ref<std::vector<Access>()> Accesses,
    llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, const ObjectOfNest &)>
        HasNoTraps);

} // namespace ompxray::pass
