// What a function's checks compute while it runs quietly: while each access
// passes, and nothing is unset.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// What the checks have added to a function.
struct CheckCode {
  /// Calls that return 0 while it runs quietly.
  llvm::DenseSet<llvm::Value *> Questions;
  /// The phis and branches of followUnsetValues.
  llvm::DenseSet<llvm::Value *> Flow;
  /// Loads from the shadows of variables.
  llvm::DenseSet<llvm::Value *> ShadowLoads;
};

class QuietValues {
public:
  /// Gives each phi that has a constant a copy at the end of each predecessor,
  /// and one in its own block, which is then its only user.
  QuietValues(llvm::Function &Code, const CheckCode &Added);

  /// Null for a value that quiet code must compute.
  llvm::Constant *constantOf(const llvm::Value *Any) const {
    return Constants.lookup(Any);
  }
  /// Whether the constants of its users hold only if it is 0, which it nearly
  /// always is.
  bool isAssumedZero(const llvm::Value *Any) const {
    return AssumedZero.contains(Any);
  }
  /// For a branch around code that does not run quietly, the block after that
  /// code; or else null.
  llvm::BasicBlock *blockAfter(const llvm::Instruction &Branch) const {
    return Bypasses.lookup(&Branch);
  }
  /// Whether it lies in such code, or is the block after it.
  bool continuesAnother(const llvm::BasicBlock &Block) const {
    return Continuations.contains(&Block);
  }

private:
  bool onlyCarries(const llvm::Instruction &Step) const;
  void evaluate(llvm::Instruction &Step, const CheckCode &Added);
  void addBypass(llvm::Instruction &Branch);
  void settlePhis();

  llvm::DenseMap<const llvm::Value *, llvm::Constant *> Constants;
  llvm::DenseSet<const llvm::Value *> Carriers, AssumedZero;
  llvm::DenseMap<const llvm::Instruction *, llvm::BasicBlock *> Bypasses;
  llvm::DenseSet<const llvm::BasicBlock *> Continuations, Bypassed;
  std::vector<llvm::PHINode *> Phis;
};

/// The blocks that First leads to before End, and itself.
llvm::SmallVector<llvm::BasicBlock *> blocksBetween(llvm::BasicBlock &First,
                                                    llvm::BasicBlock &End);

} // namespace ompxray::pass
