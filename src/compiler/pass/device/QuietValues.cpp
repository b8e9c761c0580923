#include "compiler/pass/device/QuietValues.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {

namespace {

/// The tokens and bits of variables that start unset, and the phis and choices
/// that only carry those along. They are other than 0 in correct code too.
DenseSet<const Value *> carriersIn(Function &Code, const CheckCode &Added) {
  SetVector<const Value *> Found;
  for (const BasicBlock *Block : ReversePostOrderTraversal(&Code))
    for (const Instruction &Step : *Block)
      if (isa<BinaryOperator, CastInst, CmpInst, FreezeInst>(Step) &&
          all_of(Step.operand_values(), [&Found](const Value *Operand) {
            return isa<Constant>(Operand) || Found.contains(Operand);
          }))
        Found.insert(&Step);
  for (size_t Index = 0; Index < Found.size(); ++Index)
    for (const Use &OfCarrier : Found[Index]->uses())
      if (User *By = OfCarrier.getUser();
          isa<SelectInst>(By) ? OfCarrier.getOperandNo() != 0
                              : isa<PHINode>(By) && Added.Flow.contains(By))
        Found.insert(By);
  return {Found.begin(), Found.end()};
}

} // namespace

SmallVector<BasicBlock *> blocksBetween(BasicBlock &First, BasicBlock &End) {
  SmallSetVector<BasicBlock *, 8> Found;
  Found.insert(&First);
  for (size_t Index = 0; Index < Found.size(); ++Index)
    for (BasicBlock *Next : successors(Found[Index]))
      if (Next != &End)
        Found.insert(Next);
  return {Found.begin(), Found.end()};
}

QuietValues::QuietValues(Function &Code, const CheckCode &Added)
    : Carriers(carriersIn(Code, Added)) {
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

bool QuietValues::onlyCarries(const Instruction &Step) const {
  if (!isa<SelectInst>(Step) || !Carriers.contains(&Step))
    return false;
  const Constant *Condition = constantOf(Step.getOperand(0));
  return !Condition ||
         (Carriers.contains(
              Step.getOperand(Condition->isNullValue() ? 2 : 1)) &&
          !constantOf(Step.getOperand(Condition->isNullValue() ? 2 : 1)));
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
  } else if (Added.ShadowLoads.contains(&Step) || onlyCarries(Step)) {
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

  // Or a loop that has no tokens would get a copy for the phi after it.
  for (PHINode *Phi : Phis)
    for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
      if (BasicBlock *From = Phi->getIncomingBlock(Index);
          isa<Constant>(Phi->getIncomingValue(Index)) &&
          count(successors(From), Phi->getParent()) == 1 &&
          !Phi->getParent()->isEHPad())
        SplitCriticalEdge(From, Phi->getParent());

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
