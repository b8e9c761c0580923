#include "compiler/pass/loops/LoopVersions.h"

#include "compiler/pass/unset/UnsetMarks.h"
#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Pointers are left out, since a mark would hide their bases.
SetVector<Value *> numbersGivenTo(const Loop &Cycle) {
  SetVector<Value *> Given;
  for (BasicBlock *Block : Cycle.blocks())
    for (Instruction &Step : *Block)
      for (Value *Operand : Step.operands())
        if (isa<Instruction, Argument>(Operand) &&
            Cycle.isLoopInvariant(Operand) &&
            !Operand->getType()->isPointerTy() &&
            canBeUnset(Operand->getType(), Step.getDataLayout()))
          Given.insert(Operand);
  return Given;
}

} // namespace

void simplifyLoops(Function &Code, FunctionAnalysisManager &Facts) {
  Facts.invalidate(Code, LoopSimplifyPass().run(Code, Facts));
  Facts.invalidate(Code, LCSSAPass().run(Code, Facts));
}

// A GPU's threads must all reach the same copy of a barrier.
bool canBeCopied(const Loop &Cycle, bool IsCpu) {
  const size_t MaxInstructions = Cycle.isInnermost() ? 1000 : 8000;
  size_t Count = 0;
  for (const BasicBlock *Block : Cycle.blocks())
    for (const Instruction &Step : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&Step);
          ++Count > MaxInstructions || (Call && !IsCpu && Call->isConvergent()))
        return false;
  return Cycle.isSafeToClone();
}

bool mayRepay(const Loop &Cycle, ScalarEvolution &Values, uint64_t Accesses,
              uint64_t Calls) {
  constexpr uint64_t ChecksPerCall = 16;
  const unsigned Most = Values.getSmallConstantMaxTripCount(&Cycle);
  return Most == 0 || Most * Accesses > Calls * ChecksPerCall;
}

BlocksBeforeLoop blocksBefore(const Loop &Cycle) {
  BasicBlock *Before = Cycle.getLoopPreheader();
  BasicBlock *Checked = Before->splitBasicBlock(Before->getTerminator());
  Before->getTerminator()->eraseFromParent();
  return {Before, Checked,
          BasicBlock::Create(Before->getContext(), "", Before->getParent(),
                             Checked)};
}

Value *startsWithSetValues(IRBuilder<> &At, const Loop &Cycle) {
  Value *AllAreSet = At.getTrue();
  for (Value *Given : numbersGivenTo(Cycle))
    AllAreSet = At.CreateAnd(addMark(At, Mark::IsSet, At.getInt1Ty(), Given),
                             AllAreSet);
  return AllAreSet;
}

void copyLoop(const Loop &Cycle, BasicBlock &Swept,
              ArrayRef<Instruction *> Unchecked) {
  IRBuilder<> At(&Swept);
  ValueToValueMapTy Copies;
  Copies[Cycle.getLoopPredecessor()] = &Swept;
  for (Value *Given : numbersGivenTo(Cycle))
    Copies[Given] = addMark(At, Mark::AsSet, Given->getType(), Given);
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : Cycle.blocks())
    Copies[Block] = Blocks.emplace_back(
        CloneBasicBlock(Block, Copies, ".swept", Block->getParent()));
  remapInstructionsInBlocks(Blocks, Copies);
  At.CreateBr(Blocks.front());
  SmallVector<Loop::Edge> Exits;
  Cycle.getExitEdges(Exits);
  for (const auto &[From, Exit] : Exits)
    for (PHINode &Result : Exit->phis()) {
      Value *Own = Result.getIncomingValueForBlock(From),
            *Copy = Copies.lookup(Own);
      Result.addIncoming(Copy ? Copy : Own, cast<BasicBlock>(Copies[From]));
    }
  for (Instruction *Access : Unchecked)
    cast<Instruction>(Copies[Access])->setNoSanitizeMetadata();
}

} // namespace ompxray::pass
