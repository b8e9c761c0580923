#include "compiler/pass/device/QuietValues.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace ompxray::pass {

SmallVector<BasicBlock *> blocksBetween(BasicBlock &First, BasicBlock &End) {
  SmallSetVector<BasicBlock *, 8> Found;
  Found.insert(&First);
  for (size_t Index = 0; Index < Found.size(); ++Index)
    for (BasicBlock *Next : successors(Found[Index]))
      if (Next != &End)
        Found.insert(Next);
  return {Found.begin(), Found.end()};
}

QuietValues::QuietValues(Function &Code, const CheckCode &Added) {
  for (BasicBlock *Block : ReversePostOrderTraversal(&Code))
    if (!Bypassed.contains(Block))
      for (Instruction &Step : *Block)
        evaluate(Step, Added);
  settlePhis();
}

void QuietValues::addBypass(Instruction &Branch) {
  BasicBlock *After = Bypasses[&Branch] = Branch.getSuccessor(1);
  Continuations.insert(After);
  for (const BasicBlock *Rare :
       blocksBetween(*Branch.getSuccessor(0), *After)) {
    Continuations.insert(Rare);
    Bypassed.insert(Rare);
  }
  for (const PHINode &Result : After->phis())
    Constants[&Result] =
        cast<Constant>(Result.getIncomingValueForBlock(Branch.getParent()));
}

void QuietValues::evaluate(Instruction &Step, const CheckCode &Added) {
  if (Step.isTerminator()) {
    const Constant *Taken =
        Added.Flow.contains(&Step) && Step.getNumSuccessors() == 2
            ? constantOf(Step.getOperand(0))
            : nullptr;
    if (Taken && Taken->isNullValue())
      addBypass(Step);
    return;
  }
  if (!Step.getType()->isIntOrIntVectorTy() || constantOf(&Step))
    return;
  if (Added.Questions.contains(&Step)) {
    Constants[&Step] = Constant::getNullValue(Step.getType());
  } else if (Added.ShadowLoads.contains(&Step)) {
    AssumedZero.insert(&Step);
  } else if (Added.Flow.contains(&Step)) {
    AssumedZero.insert(Phis.emplace_back(cast<PHINode>(&Step)));
  } else if (!isa<PHINode>(Step) && !Step.mayHaveSideEffects()) {
    SmallVector<Value *> Operands(Step.operands());
    for (Value *&Operand : Operands)
      if (isAssumedZero(Operand))
        Operand = Constant::getNullValue(Operand->getType());
      else if (Constant *Known = constantOf(Operand))
        Operand = Known;
    if (equal(Operands, Step.operand_values()))
      return;
    if (Value *Simple = simplifyInstructionWithOperands(&Step, Operands,
                                                        Step.getDataLayout());
        isa_and_present<ConstantInt, ConstantAggregateZero, ConstantDataVector>(
            Simple))
      Constants[&Step] = cast<Constant>(Simple);
  }
}

// A phi that only ever gets zeros needs no assumption.
void QuietValues::settlePhis() {
  DenseSet<const Value *> Zeros(Phis.begin(), Phis.end());
  const auto IsZero = [&](Value *Incoming) {
    const Constant *Known = isa<Constant>(Incoming) ? cast<Constant>(Incoming)
                                                    : constantOf(Incoming);
    return Known ? Known->isNullValue() : Zeros.contains(Incoming);
  };
  for (bool HasShrunk = true; std::exchange(HasShrunk, false);)
    for (PHINode *Phi : Phis)
      if (!all_of(Phi->incoming_values(), IsZero))
        HasShrunk |= Zeros.erase(Phi);
  erase_if(Phis, [&](const PHINode *Phi) { return !Zeros.contains(Phi); });

  const auto CopyOf = [this](Value *Zero, BasicBlock &In,
                             BasicBlock::iterator Before) {
    Instruction *Copy = IRBuilder<>(&In, Before).Insert(new FreezeInst(Zero));
    Constants[Copy] = Constant::getNullValue(Zero->getType());
    return Copy;
  };
  for (PHINode *Phi : Phis) {
    BasicBlock &Own = *Phi->getParent();
    Instruction *Copy = CopyOf(Phi, Own, Own.getFirstInsertionPt());
    Phi->replaceUsesWithIf(
        Copy, [Copy](const Use &Other) { return Other.getUser() != Copy; });
    AssumedZero.erase(Phi);
    Constants[Phi] = constantOf(Copy);
  }
  for (PHINode *Phi : Phis)
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 4>(Phi->block_begin(), Phi->block_end()))
      Phi->setIncomingValueForBlock(
          From, CopyOf(Phi->getIncomingValueForBlock(From), *From,
                       From->getTerminator()->getIterator()));
}

} // namespace ompxray::pass
