#include "compiler/pass/host/HostNests.h"

#include "compiler/pass/loops/LoopVersions.h"
#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

using AccessesByBlock = DenseMap<const BasicBlock *, std::vector<Access>>;

struct NestPlan {
  const Loop *Nest;
  MapVector<Value *, ObjectOfNest> Objects;
  std::vector<Instruction *> Accesses;
};

/// It might lead to a construct, or wait for a thread that does.
bool maySetTraps(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Step.isAtomic() || Step.isVolatile() || isa<InvokeInst>(Step) ||
         (Call && !isa<IntrinsicInst>(Call) && !Call->doesNotAccessMemory() &&
          !(Callee && isMathFunction(*Callee)));
}

uint64_t sizeOfVariable(const Value &Base, const DataLayout &Layout) {
  uint64_t Size = 0;
  return isa<AllocaInst, GlobalVariable>(Base) &&
                 getObjectSize(&Base, Size, Layout, nullptr)
             ? Size
             : 0;
}

std::optional<NestPlan> planNest(const Loop &Nest, const LoopInfo &Loops,
                                 const AccessesByBlock &All) {
  if (!Nest.isLoopSimplifyForm() || !canBeCopied(Nest, true))
    return std::nullopt;
  NestPlan Plan{&Nest};
  for (const BasicBlock *Block : Nest.blocks()) {
    if (any_of(*Block, maySetTraps))
      return std::nullopt;
    for (const Access &Item : All.lookup(Block)) {
      Value *Base = baseOf(*Item.Pointer);
      // One from an earlier loop may come out of either version of that.
      const auto *Step = dyn_cast<Instruction>(Base);
      if (const Loop *Home =
              Step ? Loops.getLoopFor(Step->getParent()) : nullptr;
          Home && (Home == &Nest || !Home->contains(&Nest)))
        return std::nullopt;
      const ObjectOfNest New{Item.By, Base,
                             sizeOfVariable(*Base, Block->getDataLayout())};
      Plan.Objects.insert({Base, New}).first->second.Writes |= Item.Writes;
      Plan.Accesses.push_back(Item.By);
    }
  }
  return Plan;
}

} // namespace

void versionHostNests(
    Function &Code, FunctionAnalysisManager &Facts,
    function_ref<std::vector<Access>()> Accesses,
    function_ref<Value *(IRBuilder<> &, const ObjectOfNest &)> HasNoTraps) {
  if (Code.hasOptNone())
    return;
  simplifyLoops(Code, Facts);
  AccessesByBlock All;
  for (const Access &Item : Accesses())
    All[Item.By->getParent()].push_back(Item);
  const auto &Loops = Facts.getResult<LoopAnalysis>(Code);
  auto &Values = Facts.getResult<ScalarEvolutionAnalysis>(Code);
  std::vector<NestPlan> Plans;
  for (SmallVector<const Loop *> Left(Loops.begin(), Loops.end());
       !Left.empty();) {
    const Loop &Nest = *Left.pop_back_val();
    if (auto Plan = planNest(Nest, Loops, All); !Plan)
      append_range(Left, Nest);
    else if (!Plan->Objects.empty() &&
             (!Nest.isInnermost() ||
              mayRepay(Nest, Values, Plan->Accesses.size(),
                       Plan->Objects.size())))
      Plans.push_back(std::move(*Plan));
  }

  for (NestPlan &Plan : Plans) {
    const auto [Before, Checked, Quiet] = blocksBefore(*Plan.Nest);
    IRBuilder<> At(Before);
    Value *IsQuiet = startsWithSetValues(At, *Plan.Nest);
    for (const auto &[Base, Object] : Plan.Objects)
      IsQuiet = At.CreateAnd(IsQuiet, HasNoTraps(At, Object));
    At.CreateCondBr(IsQuiet, Quiet, Checked,
                    MDBuilder(At.getContext()).createLikelyBranchWeights());
    copyLoop(*Plan.Nest, *Quiet, Plan.Accesses);
  }
  Facts.invalidate(Code, PreservedAnalyses::none());
}

} // namespace ompxray::pass
