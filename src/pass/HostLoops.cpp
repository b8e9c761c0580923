#include "HostLoops.h"

#include "Sweeps.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// It runs to its end, and nothing in it changes what is mapped or waits for a
/// thread that does.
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

std::vector<HoistedAccess> hoistFromLoops(std::vector<Access> &Remaining,
                                          Function &Code,
                                          FunctionAnalysisManager &Facts) {
  if (Code.hasOptNone() || Remaining.empty())
    return {};
  Facts.invalidate(Code, LoopSimplifyPass().run(Code, Facts));
  const auto &Loops = Facts.getResult<LoopAnalysis>(Code);
  const auto &Tree = Facts.getResult<DominatorTreeAnalysis>(Code);
  auto &Values = Facts.getResult<ScalarEvolutionAnalysis>(Code);
  SCEVExpander Expander = expanderFor(Values);
  MapVector<const Loop *, std::vector<const Access *>> ByLoop;
  for (const Access &Item : Remaining)
    if (const Loop *Cycle = Loops.getLoopFor(Item.By->getParent()))
      ByLoop[Cycle].push_back(&Item);

  std::vector<HoistedAccess> Hoisted;
  DenseSet<const Use *> Done;
  for (const auto &[Cycle, Inside] : ByLoop) {
    if (!Cycle->isInnermost() || !isSelfContained(*Cycle))
      continue;
    Instruction *Before = Cycle->getLoopPreheader()->getTerminator();
    std::vector<Sweep> Sweeps;
    bool SomeWriteStays = false;
    for (const Access *Item : Inside)
      if (const auto Found = sweepOf(*Item, *Cycle, Values, Tree);
          Found && Found->IsDense &&
          Expander.isSafeToExpandAt(Found->Begin, Before) &&
          Expander.isSafeToExpandAt(Found->Size, Before))
        Sweeps.push_back(*Found);
      else
        SomeWriteStays |= Item->Writes;
    putInCheckingOrder(Sweeps, SomeWriteStays, Tree);
    for (const auto &[Item, Address, Begin, Size, IsDense] : Sweeps) {
      Hoisted.push_back(
          {*Item, Expander.expandCodeFor(Begin, Begin->getType(), Before),
           Expander.expandCodeFor(Size, Size->getType(), Before), Before});
      Done.insert(Item->Pointer);
    }
  }
  erase_if(Remaining,
           [&Done](const Access &Item) { return Done.contains(Item.Pointer); });
  return Hoisted;
}

} // namespace ompxray::pass
