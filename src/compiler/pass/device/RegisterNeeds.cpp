#include "compiler/pass/device/RegisterNeeds.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

using LiveValues = DenseMap<const BasicBlock *, DenseSet<const Value *>>;

/// Conditions have registers of their own, and a variable's address needs none.
unsigned wordsOf(const Value &Any) {
  const auto *Step = dyn_cast<Instruction>(&Any);
  return Step && !isa<AllocaInst>(Step) && Any.getType()->isSized() &&
                 !Any.getType()->isIntegerTy(1)
             ? divideCeil(Step->getDataLayout().getTypeStoreSize(Any.getType()),
                          4)
             : 0;
}

void addAtEndsOfBlocks(const Instruction &Step, LiveValues &AtEnds) {
  SmallVector<const BasicBlock *> Left;
  for (const Use &OfStep : Step.uses()) {
    const auto *By = cast<Instruction>(OfStep.getUser());
    if (const auto *Phi = dyn_cast<PHINode>(By))
      Left.push_back(Phi->getIncomingBlock(OfStep));
    else if (By->getParent() != Step.getParent())
      append_range(Left, predecessors(By->getParent()));
  }
  while (!Left.empty())
    if (const BasicBlock *Block = Left.pop_back_val();
        AtEnds[Block].insert(&Step).second && Block != Step.getParent())
      append_range(Left, predecessors(Block));
}

} // namespace

unsigned registersNeededBy(const Function &Code) {
  LiveValues AtEnds;
  for (const Instruction &Step : instructions(Code))
    if (wordsOf(Step))
      addAtEndsOfBlocks(Step, AtEnds);
  unsigned Most = 0;
  for (const BasicBlock &Block : Code) {
    DenseSet<const Value *> &Live = AtEnds[&Block];
    unsigned Words = 0;
    for (const Value *Each : Live)
      Words += wordsOf(*Each);
    for (const Instruction &Step : reverse(Block)) {
      Most = std::max(Most, Words);
      if (isa<PHINode>(Step))
        break;
      Words -= Live.erase(&Step) ? wordsOf(Step) : 0;
      for (const Value *Operand : Step.operand_values())
        Words += Live.insert(Operand).second ? wordsOf(*Operand) : 0;
    }
  }
  return Most;
}

} // namespace ompxray::pass
