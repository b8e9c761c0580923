#include "compiler/pass/device/DeviceLoads.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Loads of one block, with nothing between them that could change a state.
/// Their sections and addresses are all computed before the first.
using LoadRun = SmallVector<CheckedLoad>;

/// Each address takes registers from the test to its load, and two loads do not
/// repay that.
constexpr size_t MinLoadsInRun = 3, MaxLoadsInRun = 8;

Value *sectionIn(const CallInst &Check) { return Check.getArgOperand(0); }
Value *addressIn(const CallInst &Check) { return Check.getArgOperand(2); }
Value *sizeIn(const CallInst &Check) { return Check.getArgOperand(3); }

/// Adds the steps from First on that Result needs, in their order. False if one
/// of them cannot be moved in front of First.
bool collectSteps(Value *Result, const Instruction &First,
                  SetVector<Instruction *> &Steps) {
  auto *Step = dyn_cast<Instruction>(Result);
  if (!Step || Step->getParent() != First.getParent() ||
      Step->comesBefore(&First) || Steps.contains(Step))
    return true;
  return !Step->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(Step) &&
         all_of(Step->operands(),
                [&](Value *Operand) {
                  return collectSteps(Operand, First, Steps);
                }) &&
         Steps.insert(Step);
}

/// A GPU's threads must all reach the same copy of a convergent call.
bool endsRun(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  return Step.mayHaveSideEffects() || isa<AllocaInst>(Step) ||
         (Call && Call->isConvergent());
}

bool joinRun(LoadRun &Run, const CheckedLoad &Next) {
  SetVector<Instruction *> Steps;
  if (Run.empty() || Run.size() == MaxLoadsInRun ||
      Run.back().Load->getParent() != Next.Load->getParent() ||
      any_of(
          make_range(Run.back().Load->getIterator(), Next.Check->getIterator()),
          endsRun) ||
      !collectSteps(sectionIn(*Next.Check), *Run.front().Check, Steps) ||
      !collectSteps(addressIn(*Next.Check), *Run.front().Check, Steps))
    return false;
  for (Instruction *Step : Steps)
    Step->moveBefore(*Step->getParent(), Run.front().Check->getIterator());
  Run.push_back(Next);
  return true;
}

/// Returns a block that has the run and no more.
BasicBlock &isolate(const LoadRun &Run) {
  CallInst *First = Run.front().Check;
  BasicBlock &Own = *First->getParent()->splitBasicBlock(First);
  Own.splitBasicBlock(Run.back().Load->getNextNode());
  return Own;
}

/// The copy's results meet Checked's in the block that follows both.
BasicBlock &copyBlock(BasicBlock &Checked, ValueToValueMapTy &Copies) {
  BasicBlock *Copy =
      CloneBasicBlock(&Checked, Copies, ".quiet", Checked.getParent());
  Copy->moveBefore(&Checked);
  remapInstructionsInBlocks({Copy}, Copies);
  BasicBlock *After = Checked.getSingleSuccessor();
  IRBuilder<> At(After, After->begin());
  for (Instruction &Step : Checked)
    if (Step.isUsedOutsideOfBlock(&Checked)) {
      PHINode *Either = At.CreatePHI(Step.getType(), 2);
      Step.replaceUsesOutsideBlock(Either, &Checked);
      Either->addIncoming(&Step, &Checked);
      Either->addIncoming(Copies[&Step], Copy);
    }
  return *Copy;
}

/// The one result of a check that outlives the load is its token, for which 0
/// says that the value is initialized.
void removeCheck(CallInst &Check, LoadInst &Load) {
  Value *Address = IRBuilder<>(&Check).CreatePointerBitCastOrAddrSpaceCast(
      addressIn(Check), Load.getPointerOperandType());
  Load.setOperand(LoadInst::getPointerOperandIndex(), Address);
  for (Instruction &Step : make_early_inc_range(
           make_range(Check.getIterator(), Load.getIterator()))) {
    Step.replaceAllUsesWith(Constant::getNullValue(Step.getType()));
    Step.eraseFromParent();
  }
}

void addVersion(const LoadRun &Run, DeviceRuntime &Runtime) {
  BasicBlock &Checked = isolate(Run);
  Instruction *Branch = Checked.getSinglePredecessor()->getTerminator();
  ValueToValueMapTy Copies;
  BasicBlock &Quiet = copyBlock(Checked, Copies);
  IRBuilder<> At(Branch);
  Value *AllQuiet = At.getInt32(1);
  for (const auto &[Check, Load] : Run) {
    AllQuiet = At.CreateAnd(
        AllQuiet,
        Runtime.call(At, "may_load", At.getInt32Ty(),
                     {sectionIn(*Check), addressIn(*Check), sizeIn(*Check)},
                     DeviceRuntime::Inlined));
    removeCheck(*cast<CallInst>(Copies[Check]), *cast<LoadInst>(Copies[Load]));
  }
  At.CreateCondBr(At.CreateIsNotNull(AllQuiet), &Quiet, &Checked,
                  MDBuilder(At.getContext()).createLikelyBranchWeights());
  Branch->eraseFromParent();
}

} // namespace

void versionLoads(ArrayRef<CheckedLoad> Loads, DeviceRuntime &Runtime) {
  std::vector<LoadRun> Runs(1);
  for (const CheckedLoad &Next : Loads)
    if (!joinRun(Runs.back(), Next))
      Runs.push_back({Next});
  for (const LoadRun &Run : Runs)
    if (Run.size() >= MinLoadsInRun)
      addVersion(Run, Runtime);
}

} // namespace ompxray::pass
