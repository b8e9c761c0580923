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
  Value *Repeats;
  std::vector<Range> Ranges;
};

/// A GPU's thread would be slow to mark a whole range as written. A pointer
/// that is stored needs a check of its own.
bool canStandForChecks(const Sweep &Found, const Loop &Cycle, bool IsCpu) {
  const Value *Base = baseOf(*Found.Item->Pointer);
  return mayBeMapped(*Base) && Cycle.isLoopInvariant(Base) &&
         (!Found.Item->Writes ||
          (IsCpu && Found.IsDense &&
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
  MapVector<Loop *, std::vector<Sweep>> ByLoop;
  for (const Access &Item : All.Accesses)
    if (Loop *Cycle = Loops.getLoopFor(Item.By->getParent());
        Cycle && Cycle->isInnermost() && runsToItsEnd(*Cycle))
      if (const auto Found = sweepOf(Item, *Cycle, Values, Tree);
          Found && canStandForChecks(*Found, *Cycle, IsCpu))
        ByLoop[Cycle].push_back(*Found);

  std::vector<LoopPlan> Plans;
  for (const auto &[Cycle, Sweeps] : ByLoop) {
    Instruction *Before = Cycle->getLoopPreheader()->getTerminator();
    const auto CanExpand = [&](const SCEV *Amount) {
      return Expander.isSafeToExpandAt(Amount, Before);
    };
    const auto Expand = [&](const SCEV *Amount) {
      return Expander.expandCodeFor(Amount, Amount->getType(), Before);
    };
    const SCEV *Repeats = Values.getBackedgeTakenCount(Cycle);
    if (!canBeCopied(*Cycle, IsCpu) || !CanExpand(Repeats) ||
        Values.getUnsignedRangeMax(Repeats).ult(FewestRepeats))
      continue;
    LoopPlan &Plan = Plans.emplace_back(LoopPlan{Cycle, Expand(Repeats)});
    for (const Sweep &Each : Sweeps)
      if (CanExpand(Each.Begin) && CanExpand(Each.Size))
        Plan.Ranges.push_back(
            {*Each.Item, Expand(Each.Begin), Expand(Each.Size), Each.IsDense});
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
  At.CreateCondBr(At.CreateICmpUGE(At.CreateFreeze(At.CreateZExt(
                                       Plan.Repeats, At.getInt64Ty())),
                                   At.getInt64(FewestRepeats)),
                  Test, Checked);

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
    if (Range.Item.Writes)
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
    if (!Plan.Ranges.empty())
      addVersion(Plan, Runtime, Checks);
  Facts.invalidate(Code, PreservedAnalyses::none());
  return Checks;
}

} // namespace ompxray::pass
