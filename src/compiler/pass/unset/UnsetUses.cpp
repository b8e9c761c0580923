#include "compiler/pass/unset/UnsetUses.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The tokens that eitherToken has made this one of, if they are few.
SmallVector<Value *> partsOf(Value *Token) {
  constexpr size_t MostSteps = 8;
  SetVector<Value *> All;
  All.insert(Token);
  SmallVector<Value *> Parts;
  for (size_t Next = 0; Next < All.size(); ++Next) {
    if (Next == MostSteps)
      return {Token};
    auto *Either = dyn_cast<SelectInst>(All[Next]);
    const auto *Test =
        Either ? dyn_cast<ICmpInst>(Either->getCondition()) : nullptr;
    if (Test && Test->getOperand(0) == Either->getTrueValue())
      All.insert(std::next(Either->op_begin()), Either->op_end());
    else if (!isa<ConstantInt>(All[Next]))
      Parts.push_back(All[Next]);
  }
  return Parts;
}

/// A branch inside a loop would keep it from being vectorized.
Instruction *beforeLoops(Instruction *Place, Value *Origin, Value *Bits,
                         const LoopInfo &Loops, const DominatorTree &Tree) {
  while (const Loop *Cycle = Loops.getLoopFor(Place->getParent())) {
    SmallVector<BasicBlock *> Ends;
    Cycle->getExitingBlocks(Ends);
    Cycle->getLoopLatches(Ends);
    if (!Cycle->getLoopPreheader() || !Cycle->isLoopInvariant(Origin) ||
        (Bits && !Cycle->isLoopInvariant(Bits)) ||
        !all_of(Ends, [&](const BasicBlock *End) {
          return Tree.dominates(Place->getParent(), End);
        }))
      break;
    Place = Cycle->getLoopPreheader()->getTerminator();
  }
  return Place;
}

} // namespace

void checkUses(
    ArrayRef<UnsetUse> Uses, bool Branches,
    function_ref<void(IRBuilder<> &, Value *, const Instruction &)> Report) {
  if (Uses.empty())
    return;
  const DominatorTree Tree(*Uses[0].By->getFunction());
  const LoopInfo Loops(Tree);
  struct Check {
    Instruction *Before, *By;
    Value *Bits;
    SmallVector<Value *> Origins;
  };
  std::vector<Check> Checks;
  DenseMap<std::pair<Value *, Value *>, SmallVector<Instruction *>> Done;
  for (const auto &[By, Whole, Unset] : Uses)
    for (Value *Origin : Unset ? SmallVector<Value *>{Whole} : partsOf(Whole)) {
      Value *Bits = Unset;
      Instruction *Before = beforeLoops(By, Origin, Bits, Loops, Tree);
      auto &Earlier = Done[{Origin, Bits}];
      if (any_of(Earlier, [&](const Instruction *Other) {
            return Other->getParent() == Before->getParent()
                       ? Other == Before || Other->comesBefore(Before)
                       : Tree.dominates(Other->getParent(),
                                        Before->getParent());
          }))
        continue;
      Earlier.push_back(Before);
      if (Checks.empty() || Checks.back().Before != Before ||
          Checks.back().By != By || Checks.back().Bits != Bits)
        Checks.push_back({Before, By, Bits, {}});
      Checks.back().Origins.push_back(Origin);
    }

  for (const auto &[Before, By, Bits, Origins] : Checks) {
    IRBuilder<> At(Before);
    Value *Token = At.getInt64(0);
    for (Value *Origin : Origins)
      Token = eitherToken(At, Token, Origin);
    if (Branches)
      At.SetInsertPoint(rarely(At.CreateIsNotNull(Token), Before));
    Report(At,
           Bits ? At.CreateSelect(At.CreateIsNull(Bits), At.getInt64(0), Token)
                : Token,
           *By);
  }
}

} // namespace ompxray::pass
