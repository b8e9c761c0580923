#include "compiler/pass/device/DeviceLoops.h"

#include "Layout.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/loops/LoopVersions.h"
#include "compiler/pass/loops/Sweeps.h"
#include "compiler/pass/sections/Origins.h"
#include "compiler/pass/unset/UnsetMarks.h"
#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Fewer iterations do not repay the checks before the loop.
constexpr uint64_t FewestRepeats = 4;

struct LoopPlan {
  struct Range {
    Access Item;
    Value *Begin, *Size;
    bool IsDense;
  };
  Loop *Cycle;
  /// Whether it is long enough, and the ranges are right. Null without any.
  Value *Condition = nullptr;
  std::vector<Range> Ranges;
  /// The accesses that the second version leaves unchecked.
  std::vector<Instruction *> Covered;
  /// Some of those are to memory that only notes can say is unset.
  bool NeedsNoNotes = false;
};

/// The CPU device marks a range as written, which must then be dense. A pointer
/// that is stored needs a check of its own.
bool canStandForChecks(const Sweep &Found, const Loop &Cycle, bool IsCpu) {
  return Cycle.isLoopInvariant(baseOf(*Found.Item->Pointer)) &&
         (!Found.Item->Writes ||
          ((!IsCpu || Found.IsDense) &&
           !Found.Item->By->getAccessType()->isPointerTy()));
}

void planRanges(LoopPlan &Plan, ArrayRef<const Access *> Inside,
                ScalarEvolution &Values, SCEVExpander &Expander,
                const DominatorTree &Tree) {
  Loop &Cycle = *Plan.Cycle;
  const bool IsCpu = isForCpu(*Cycle.getHeader()->getModule());
  Instruction *Before = Cycle.getLoopPreheader()->getTerminator();
  const auto CanExpand = [&](const SCEV *Amount) {
    return Expander.isSafeToExpandAt(Amount, Before);
  };
  const auto Expand = [&](const SCEV *Amount) {
    return Expander.expandCodeFor(Amount, Amount->getType(), Before);
  };
  PredicatedScalarEvolution Assumed(Values, Cycle);
  const SCEV *Repeats = Assumed.getBackedgeTakenCount();
  if (isa<SCEVCouldNotCompute>(Repeats) || !CanExpand(Repeats) ||
      Values.getUnsignedRangeMax(Repeats).ult(FewestRepeats))
    return;
  for (const Access *Item : Inside)
    if (const auto Found = mayBeMapped(*baseOf(*Item->Pointer))
                               ? sweepOf(*Item, Cycle, Assumed, Tree)
                               : std::nullopt;
        Found && canStandForChecks(*Found, Cycle, IsCpu) &&
        CanExpand(Found->Begin) && CanExpand(Found->Size)) {
      Plan.Ranges.push_back(
          {*Item, Expand(Found->Begin), Expand(Found->Size), Found->IsDense});
      Plan.Covered.push_back(Item->By);
    }
  if (Plan.Ranges.empty())
    return;
  // What the loop computes only under a condition may be poison.
  Value *Count = Expand(Repeats),
        *Hold = assumptionsHold(Assumed, Expander, Before);
  IRBuilder<> At(Before);
  Plan.Condition = At.CreateAnd(
      At.CreateICmpUGE(At.CreateFreeze(At.CreateZExt(Count, At.getInt64Ty())),
                       At.getInt64(FewestRepeats)),
      Hold);
}

/// Other than by a load.
bool mayBringUnsetValue(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Step.isAtomic() || Step.isVolatile() || isa<MemIntrinsic>(Step) ||
         (Call && !isa<IntrinsicInst>(Call) &&
          !(Callee && isMathFunction(*Callee)));
}

/// If no unset value can arise in the loop, its accesses to a team's memory and
/// to the stack need no checks either.
bool coverOtherAccesses(LoopPlan &Plan, ArrayRef<const Access *> Inside) {
  std::vector<Instruction *> Others;
  for (const Access *Item : Inside) {
    const Value *Base = baseOf(*Item->Pointer);
    const auto *Variable = dyn_cast<AllocaInst>(Base);
    if (mayBeMapped(*Base) ? !is_contained(Plan.Covered, Item->By)
                           : Variable && isPrivateToFunction(*Variable))
      return false;
    if (!mayBeMapped(*Base) && !isa<MemIntrinsic>(Item->By) &&
        !Item->By->getAccessType()->isPointerTy())
      Others.push_back(Item->By);
  }
  if (any_of(Plan.Cycle->blocks(), [](const BasicBlock *Block) {
        return any_of(*Block, mayBringUnsetValue);
      }))
    return false;
  append_range(Plan.Covered, Others);
  Plan.NeedsNoNotes = !Others.empty();
  return true;
}

std::vector<LoopPlan> planLoops(Function &Code,
                                FunctionAnalysisManager &Facts) {
  const bool IsCpu = isForCpu(*Code.getParent());
  const auto &Loops = Facts.getResult<LoopAnalysis>(Code);
  const auto &Tree = Facts.getResult<DominatorTreeAnalysis>(Code);
  auto &Values = Facts.getResult<ScalarEvolutionAnalysis>(Code);
  SCEVExpander Expander = expanderFor(Values);
  const Operations All = operationsOf(Code);
  DenseMap<const Loop *, std::vector<const Access *>> ByLoop;
  for (const Access &Item : All.Accesses)
    ByLoop[Loops.getLoopFor(Item.By->getParent())].push_back(&Item);

  std::vector<LoopPlan> Plans;
  for (Loop *Cycle : Loops.getLoopsInPreorder()) {
    if (!Cycle->isInnermost() || !Cycle->isLoopSimplifyForm() ||
        !canBeCopied(*Cycle, IsCpu))
      continue;
    LoopPlan Plan{Cycle};
    if (runsToItsEnd(*Cycle))
      planRanges(Plan, ByLoop[Cycle], Values, Expander, Tree);
    // The runtime's own loops have no checks to begin with.
    const bool IsProgramsLoop =
        !Cycle->getHeader()->getTerminator()->hasMetadata(
            LLVMContext::MD_nosanitize) ||
        !ByLoop[Cycle].empty();
    if ((IsProgramsLoop && coverOtherAccesses(Plan, ByLoop[Cycle])) ||
        !Plan.Ranges.empty())
      Plans.push_back(std::move(Plan));
  }
  return Plans;
}

void addVersion(const LoopPlan &Plan, DeviceRuntime &Runtime,
                UnsetRuntime &Notes, std::vector<SweepCheck> &Checks) {
  const auto [Before, Checked, Swept] = blocksBefore(*Plan.Cycle);
  BasicBlock *Test =
      BasicBlock::Create(Before->getContext(), "", Before->getParent(), Swept);
  IRBuilder<> At(Before);
  At.CreateCondBr(Plan.Condition ? Plan.Condition : At.getTrue(), Test,
                  Checked);

  const auto Call = [&](StringRef Name, Type *Result,
                        const LoopPlan::Range &Range) {
    const uint32_t Flags = (Range.Item.Reads ? layout::Reads : 0U) |
                           (Range.Item.Writes ? layout::Writes : 0U) |
                           (Range.IsDense ? layout::IsDense : 0U);
    Value *Made =
        Runtime.call(At, Name, Result,
                     {Constant::getNullValue(At.getPtrTy()),
                      At.CreateFreeze(At.CreatePtrToInt(
                          asGeneric(At, Range.Begin), At.getInt64Ty())),
                      At.CreateFreeze(Range.Size), At.getInt32(Flags)},
                     DeviceRuntime::Inlined);
    Checks.push_back({cast<CallInst>(Made), baseOf(*Range.Item.Pointer)});
    return Made;
  };
  At.SetInsertPoint(Test);
  Value *AllQuiet = At.getInt32(1);
  for (const LoopPlan::Range &Range : Plan.Ranges)
    AllQuiet =
        At.CreateAnd(AllQuiet, Call("may_sweep", At.getInt32Ty(), Range));
  Value *IsQuiet = At.CreateIsNotNull(AllQuiet);
  if (Plan.NeedsNoNotes)
    IsQuiet = At.CreateAnd(IsQuiet, At.CreateNot(Notes.isActive(At)));
  At.CreateCondBr(At.CreateAnd(IsQuiet, startsWithSetValues(At, *Plan.Cycle)),
                  Swept, Checked);
  At.SetInsertPoint(Swept);
  for (const LoopPlan::Range &Range : Plan.Ranges)
    if (Range.Item.Writes && isForCpu(*Swept->getModule()))
      Call("sweep", At.getVoidTy(), Range);

  copyLoop(*Plan.Cycle, *Swept, Plan.Covered);
}

} // namespace

std::vector<SweepCheck> versionLoops(Function &Code,
                                     FunctionAnalysisManager &Facts,
                                     DeviceRuntime &Runtime,
                                     UnsetRuntime &Notes) {
  std::vector<SweepCheck> Checks;
  if (Code.hasOptNone())
    return Checks;
  simplifyLoops(Code, Facts);
  for (const LoopPlan &Plan : planLoops(Code, Facts))
    addVersion(Plan, Runtime, Notes, Checks);
  Facts.invalidate(Code, PreservedAnalyses::none());
  return Checks;
}

} // namespace ompxray::pass
