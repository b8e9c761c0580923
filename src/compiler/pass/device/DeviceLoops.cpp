#include "compiler/pass/device/DeviceLoops.h"

#include "Layout.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/loops/LoopVersions.h"
#include "compiler/pass/loops/Sweeps.h"
#include "compiler/pass/sections/Origins.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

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
  Value *Repeats, *Condition;
  std::vector<Range> Ranges;
};

/// The CPU device marks a range as written, which must then be dense. A pointer
/// that is stored needs a check of its own.
bool canStandForChecks(const Sweep &Found, const Loop &Cycle, bool IsCpu) {
  return Cycle.isLoopInvariant(baseOf(*Found.Item->Pointer)) &&
         (!Found.Item->Writes ||
          ((!IsCpu || Found.IsDense) &&
           !Found.Item->By->getAccessType()->isPointerTy()));
}

std::vector<LoopPlan> planLoops(Function &Code,
                                FunctionAnalysisManager &Facts) {
  const bool IsCpu = isForCpu(*Code.getParent());
  const auto &Loops = Facts.getResult<LoopAnalysis>(Code);
  const auto &Tree = Facts.getResult<DominatorTreeAnalysis>(Code);
  auto &Values = Facts.getResult<ScalarEvolutionAnalysis>(Code);
  SCEVExpander Expander = expanderFor(Values);
  const Operations All = operationsOf(Code);
  MapVector<Loop *, std::vector<const Access *>> ByLoop;
  for (const Access &Item : All.Accesses)
    if (Loop *Cycle = Loops.getLoopFor(Item.By->getParent());
        Cycle && Cycle->isInnermost() && runsToItsEnd(*Cycle) &&
        mayBeMapped(*baseOf(*Item.Pointer)))
      ByLoop[Cycle].push_back(&Item);

  std::vector<LoopPlan> Plans;
  for (const auto &[Cycle, Inside] : ByLoop) {
    Instruction *Before = Cycle->getLoopPreheader()->getTerminator();
    const auto CanExpand = [&](const SCEV *Amount) {
      return Expander.isSafeToExpandAt(Amount, Before);
    };
    const auto Expand = [&](const SCEV *Amount) {
      return Expander.expandCodeFor(Amount, Amount->getType(), Before);
    };
    PredicatedScalarEvolution Assumed(Values, *Cycle);
    const SCEV *Repeats = Assumed.getBackedgeTakenCount();
    if (isa<SCEVCouldNotCompute>(Repeats) || !canBeCopied(*Cycle, IsCpu) ||
        !CanExpand(Repeats) ||
        Values.getUnsignedRangeMax(Repeats).ult(FewestRepeats))
      continue;
    std::vector<LoopPlan::Range> Ranges;
    for (const Access *Item : Inside)
      if (const auto Found = sweepOf(*Item, *Cycle, Assumed, Tree);
          Found && canStandForChecks(*Found, *Cycle, IsCpu) &&
          CanExpand(Found->Begin) && CanExpand(Found->Size))
        Ranges.push_back(
            {*Item, Expand(Found->Begin), Expand(Found->Size), Found->IsDense});
    if (!Ranges.empty())
      Plans.push_back({Cycle, Expand(Repeats),
                       assumptionsHold(Assumed, Expander, Before), Ranges});
  }
  return Plans;
}

void addVersion(const LoopPlan &Plan, DeviceRuntime &Runtime,
                std::vector<SweepCheck> &Checks) {
  const auto [Before, Checked, Swept] = blocksBefore(*Plan.Cycle);
  BasicBlock *Test =
      BasicBlock::Create(Before->getContext(), "", Before->getParent(), Swept);
  IRBuilder<> At(Before);
  // What the loop computes only under a condition may be poison.
  Value *IsLong = At.CreateICmpUGE(
      At.CreateFreeze(At.CreateZExt(Plan.Repeats, At.getInt64Ty())),
      At.getInt64(FewestRepeats));
  At.CreateCondBr(At.CreateAnd(IsLong, Plan.Condition), Test, Checked);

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
  At.CreateCondBr(At.CreateAnd(IsQuiet, startsWithSetValues(At, *Plan.Cycle)),
                  Swept, Checked);
  At.SetInsertPoint(Swept);
  for (const LoopPlan::Range &Range : Plan.Ranges)
    if (Range.Item.Writes && isForCpu(*Swept->getModule()))
      Call("sweep", At.getVoidTy(), Range);

  copyLoop(*Plan.Cycle, *Swept,
           map_to_vector(Plan.Ranges, [](const LoopPlan::Range &Range) {
             return Range.Item.By;
           }));
}

} // namespace

std::vector<SweepCheck> versionLoops(Function &Code,
                                     FunctionAnalysisManager &Facts,
                                     DeviceRuntime &Runtime) {
  std::vector<SweepCheck> Checks;
  if (Code.hasOptNone())
    return Checks;
  Facts.invalidate(Code, LoopSimplifyPass().run(Code, Facts));
  Facts.invalidate(Code, LCSSAPass().run(Code, Facts));
  for (const LoopPlan &Plan : planLoops(Code, Facts))
    addVersion(Plan, Runtime, Checks);
  Facts.invalidate(Code, PreservedAnalyses::none());
  return Checks;
}

} // namespace ompxray::pass
