#include "compiler/pass/unset/UnsetChoices.h"

#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

bool onlyComputes(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  return !Step.mayHaveSideEffects() ||
         (Call && Call->getCalledFunction() &&
          isMathFunction(*Call->getCalledFunction()) &&
          none_of(Call->args(), [](const Use &Given) {
            return Given->getType()->isPointerTy();
          }));
}

/// Where an arm leads that changes nothing; or else the block itself.
BasicBlock *endOfArm(BasicBlock *Arm) {
  BasicBlock *Next = Arm->getSingleSuccessor();
  return Next && Arm->getSinglePredecessor() && all_of(*Arm, onlyComputes)
             ? Next
             : Arm;
}

/// The choice of a truth value or of an address is a decision.
bool isNumber(const PHINode &Result) {
  return !Result.getType()->isIntegerTy(1) && !Result.getType()->isPointerTy();
}

/// A call that may set errno makes the optimizer load a variable again in that
/// arm, under a name of its own. Both arms have the same value.
bool joinsReload(const PHINode &Result) {
  return any_of(Result.incoming_values(), [](const Use &Value) {
    return isa<LoadInst>(Value) && Value->getName().contains(".pre");
  });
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
        pred_size(Join) != 2)
      continue;
    auto Results = make_filter_range(Join->phis(), [](const PHINode &Result) {
      return !joinsReload(Result);
    });
    if (Results.empty() || !all_of(Results, isNumber))
      continue;
    Branch->setNoSanitizeMetadata();
    IRBuilder<> At(Join, Join->getFirstInsertionPt());
    for (PHINode &Result : Results) {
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
