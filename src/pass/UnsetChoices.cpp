#include "UnsetChoices.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Where an arm leads that changes nothing; or else the block itself.
BasicBlock *endOfArm(BasicBlock *Arm) {
  BasicBlock *Next = Arm->getSingleSuccessor();
  return Next && Arm->getSinglePredecessor() &&
                 none_of(*Arm,
                         [](const Instruction &Step) {
                           return Step.mayHaveSideEffects();
                         })
             ? Next
             : Arm;
}

/// The choice of a truth value or of an address is a decision.
bool isNumber(const PHINode &Result) {
  return !Result.getType()->isIntegerTy(1) && !Result.getType()->isPointerTy();
}

} // namespace

std::vector<SelectInst *> tieChoicesToConditions(Function &Code) {
  std::vector<SelectInst *> Choices;
  for (BasicBlock &Block : Code) {
    Instruction *Branch = Block.getTerminator();
    if (Branch->getNumSuccessors() != 2 || Branch->getNumOperands() != 3 ||
        !Branch->getOperand(0)->getType()->isIntegerTy(1))
      continue;
    BasicBlock *Join = endOfArm(Branch->getSuccessor(0));
    if (Join != endOfArm(Branch->getSuccessor(1)) || Join == &Block ||
        pred_size(Join) != 2 || Join->phis().empty() ||
        !all_of(Join->phis(), isNumber))
      continue;
    Branch->setNoSanitizeMetadata();
    IRBuilder<> At(Join, Join->getFirstInsertionPt());
    for (PHINode &Result : Join->phis()) {
      SelectInst *Choice = Choices.emplace_back(At.Insert(
          SelectInst::Create(Branch->getOperand(0), &Result, &Result)));
      Result.replaceUsesWithIf(Choice, [Choice](const Use &Other) {
        return Other.getUser() != Choice;
      });
    }
  }
  return Choices;
}

} // namespace ompxray::pass
