#include "compiler/pass/host/HostLoops.h"

#include "compiler/pass/loops/LoopVersions.h"
#include "compiler/pass/loops/Sweeps.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Whether the loop runs to its end, and nothing in it changes what is mapped
/// or waits for a thread that does.
bool isSelfContained(const Loop &Cycle) {
  if (!runsToItsEnd(Cycle))
    return false;
  for (const BasicBlock *Block : Cycle.blocks())
    for (const Instruction &Step : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&Step);
          Step.isAtomic() || Step.isVolatile() ||
          (Call && !isa<IntrinsicInst>(Call) && !Call->doesNotAccessMemory()))
        return false;
  return true;
}

/// A read may get what the loop itself has written, so it is checked after the
/// writes, unless it is the first half of an update. With a write that stays in
/// the loop, the reads must stay too.
void putInCheckingOrder(std::vector<Sweep> &Sweeps, bool SomeWriteStays,
                        const DominatorTree &Tree) {
  if (SomeWriteStays)
    Sweeps.clear();
  DenseMap<const Access *, int> Rank;
  for (const Sweep &Next : Sweeps) {
    const bool IsUpdated = any_of(Sweeps, [&](const Sweep &Write) {
      return Write.Item->Writes && Write.Address == Next.Address &&
             Tree.dominates(Next.Item->By->getParent(),
                            Write.Item->By->getParent()) &&
             (Next.Item->By->getParent() != Write.Item->By->getParent() ||
              Next.Item->By->comesBefore(Write.Item->By));
    });
    Rank[Next.Item] = Next.Item->Writes ? 1 : IsUpdated ? 0 : 2;
  }
  llvm::sort(Sweeps, [&Rank](const Sweep &Left, const Sweep &Right) {
    return Rank[Left.Item] < Rank[Right.Item];
  });
}

} // namespace

void versionHostLoops(
    Function &Code, FunctionAnalysisManager &Facts,
    const std::function<std::vector<Access>()> &Accesses,
    function_ref<Value *(IRBuilder<> &, const HoistedAccess &)> MayBeUnset,
    function_ref<void(const HoistedAccess &, Instruction *)> Check) {
  if (Code.hasOptNone())
    return;
  simplifyLoops(Code, Facts);
  const std::vector<Access> Remaining = Accesses();
  const auto &Loops = Facts.getResult<LoopAnalysis>(Code);
  const auto &Tree = Facts.getResult<DominatorTreeAnalysis>(Code);
  auto &Values = Facts.getResult<ScalarEvolutionAnalysis>(Code);
  SCEVExpander Expander = expanderFor(Values);
  MapVector<Loop *, std::vector<const Access *>> ByLoop;
  for (const Access &Item : Remaining)
    if (Loop *Cycle = Loops.getLoopFor(Item.By->getParent()))
      ByLoop[Cycle].push_back(&Item);

  MapVector<const Loop *, std::vector<HoistedAccess>> Hoisted;
  DenseMap<const Loop *, Value *> Conditions;
  for (const auto &[Cycle, Inside] : ByLoop) {
    if (!Cycle->isInnermost() || !isSelfContained(*Cycle) ||
        !canBeCopied(*Cycle, true) ||
        !mayRepay(*Cycle, Values, Inside.size(), Inside.size()))
      continue;
    Instruction *Before = Cycle->getLoopPreheader()->getTerminator();
    PredicatedScalarEvolution Assumed(Values, *Cycle);
    std::vector<Sweep> Sweeps;
    bool SomeWriteStays = false;
    for (const Access *Item : Inside)
      if (const auto Found = sweepOf(*Item, *Cycle, Assumed, Tree);
          Found && Found->IsDense &&
          Expander.isSafeToExpandAt(Found->Begin, Before) &&
          Expander.isSafeToExpandAt(Found->Size, Before))
        Sweeps.push_back(*Found);
      else
        SomeWriteStays |= Item->Writes;
    putInCheckingOrder(Sweeps, SomeWriteStays, Tree);
    if (!Sweeps.empty())
      Conditions[Cycle] = assumptionsHold(Assumed, Expander, Before);
    for (const auto &[Item, Address, Begin, Size, IsDense] : Sweeps)
      Hoisted[Cycle].push_back(
          {*Item, Expander.expandCodeFor(Begin, Begin->getType(), Before),
           Expander.expandCodeFor(Size, Size->getType(), Before)});
  }

  for (const auto &[Cycle, Ranges] : Hoisted) {
    const auto [Before, Checked, Swept] = blocksBefore(*Cycle);
    BasicBlock *Test = BasicBlock::Create(Code.getContext(), "", &Code, Swept);
    IRBuilder<> At(Before);
    At.CreateCondBr(Conditions[Cycle], Test, Checked)->setNoSanitizeMetadata();
    At.SetInsertPoint(Test);
    Value *IsSet = startsWithSetValues(At, *Cycle);
    for (const HoistedAccess &Range : Ranges)
      if (Range.Original.Reads)
        IsSet = At.CreateAnd(IsSet, At.CreateNot(MayBeUnset(At, Range)));
    At.CreateCondBr(IsSet, Swept, Checked,
                    MDBuilder(At.getContext()).createLikelyBranchWeights());
    copyLoop(*Cycle, *Swept,
             map_to_vector(Ranges, [](const HoistedAccess &Range) {
               return Range.Original.By;
             }));
    for (const HoistedAccess &Range : Ranges)
      Check(Range, Swept->getTerminator());
  }
  Facts.invalidate(Code, PreservedAnalyses::none());
}

} // namespace ompxray::pass
