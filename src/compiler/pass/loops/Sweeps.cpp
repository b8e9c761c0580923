#include "compiler/pass/loops/Sweeps.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {

bool runsToItsEnd(const Loop &Cycle) {
  return Cycle.getLoopPreheader() && Cycle.getLoopLatch() &&
         Cycle.getExitingBlock() == Cycle.getLoopLatch();
}

std::optional<Sweep> sweepOf(const Access &Item, const Loop &Cycle,
                             PredicatedScalarEvolution &Assumed,
                             const DominatorTree &Tree) {
  ScalarEvolution &Values = *Assumed.getSE();
  const SCEV *Repeats = Assumed.getBackedgeTakenCount();
  const SCEV *Address = Values.getSCEV(*Item.Pointer);
  if (isa<SCEVCouldNotCompute>(Repeats) || isa<MemIntrinsic>(Item.By) ||
      Values.getTypeSizeInBits(Repeats->getType()) > 64 ||
      Values.getTypeSizeInBits(Address->getType()) != 64)
    return std::nullopt;
  const bool IsCertain =
      Tree.dominates(Item.By->getParent(), Cycle.getLoopLatch());
  const SCEV *Element = Values.getSCEV(Item.Size);
  if (Values.isLoopInvariant(Address, &Cycle))
    return Sweep{&Item, Address, Address, Element, IsCertain};
  const auto *Walk = Assumed.getAsAddRec(*Item.Pointer);
  if (!Walk || Walk->getLoop() != &Cycle || !Walk->isAffine())
    return std::nullopt;
  const SCEV *Step = Walk->getStepRecurrence(Values),
             *Count = Values.getNoopOrZeroExtend(Repeats, Element->getType());
  const SCEV *Distance = Values.getAbsExpr(Step, true),
             *Backwards =
                 Values.getSMinExpr(Step, Values.getZero(Step->getType()));
  return Sweep{
      &Item, Walk,
      Values.getAddExpr(Walk->getStart(), Values.getMulExpr(Count, Backwards)),
      Values.getAddExpr(Values.getMulExpr(Count, Distance), Element),
      IsCertain && Distance == Element};
}

Value *assumptionsHold(const PredicatedScalarEvolution &Assumed,
                       SCEVExpander &Expander, Instruction *Before) {
  Value *Fails =
      Expander.expandCodeForPredicate(&Assumed.getPredicate(), Before);
  IRBuilder<> At(Before);
  return At.CreateNot(isa<Constant>(Fails) ? Fails : At.CreateFreeze(Fails));
}

} // namespace ompxray::pass
