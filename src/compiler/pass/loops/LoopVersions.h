// Gives a loop a second version, in which some accesses have no
// checks and the values from outside count as set.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {

/// Gives all loops the form that the functions below expect.
void simplifyLoops(llvm::Function &Code, llvm::FunctionAnalysisManager &Facts);

bool canBeCopied(const llvm::Loop &Cycle, bool IsCpu);

/// Whether so many calls before a loop can cost less than the inline checks of
/// its accesses.
bool mayRepay(const llvm::Loop &Cycle, llvm::ScalarEvolution &Values,
              uint64_t Accesses, uint64_t Calls);

struct BlocksBeforeLoop {
  /// The old preheader. It has no terminator, for the caller to choose between
  /// the other two.
  llvm::BasicBlock *Before;
  /// The loop's new preheader.
  llvm::BasicBlock *Checked;
  /// Empty, for copyLoop.
  llvm::BasicBlock *Swept;
};
BlocksBeforeLoop blocksBefore(const llvm::Loop &Cycle);

/// The condition that the copy needs: no value that the loop gets is unset.
llvm::Value *startsWithSetValues(llvm::IRBuilder<> &At,
                                 const llvm::Loop &Cycle);

/// The copy starts at Swept's end, and leaves through the same exits. The loop
/// must be in LCSSA form. operationsOf() leaves out the copies of Unchecked.
void copyLoop(const llvm::Loop &Cycle, llvm::BasicBlock &Swept,
              llvm::ArrayRef<llvm::Instruction *> Unchecked);

} // namespace ompxray::pass
