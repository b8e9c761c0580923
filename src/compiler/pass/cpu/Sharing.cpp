#include "compiler/pass/cpu/Sharing.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The function that Step calls or forks, if it is a part of the same construct
/// or of one inside.
Function *partRunBy(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  Function *Part = parallelBodyOf(Step);
  Part = Part || !Call ? Part : Call->getCalledFunction();
  return Part && !Part->isDeclaration() &&
                 (Part->getName().contains("omp_outlined") ||
                  !kernelNameOf(*Part).empty())
             ? Part
             : nullptr;
}

bool beginsShare(Instruction &Step, Members Among) {
  if (const auto Loop = StaticLoop::at(Step))
    return Loop->distributes() == (Among == Members::Teams);
  return Among == Members::Threads &&
         calleeNameOf(Step).starts_with("__kmpc_dispatch_init_");
}

bool runsFlangShare(const Instruction &Step, Members Among) {
  const StringRef Name = calleeNameOf(Step);
  return Name.contains("_static_loop_") &&
         Name.contains(Among == Members::Teams ? "distribute_" : "_for_");
}

/// Reductions and last values are the same for any number of members.
bool startsCompilersOwn(const BasicBlock &Block) {
  const StringRef Name = Block.getName();
  return Block.isEHPad() || Name.starts_with(".omp.reduction.case") ||
         Name.starts_with("reduce.switch") ||
         Name.starts_with(".omp.lastprivate.then") ||
         Name.starts_with(".omp.final.then") ||
         Name.starts_with(".omp.linear.pu");
}

bool isPrivate(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return all_of(Objects, IsaPred<AllocaInst>);
}

/// A call that only makes or ends a private copy.
bool managesPrivateCopy(const CallBase &Call, StringRef Name) {
  ItaniumPartialDemangler Parts;
  return (Name.starts_with("_Fortran") && !Name.starts_with("_FortranAio")) ||
         Name == "malloc" || Name == "free" ||
         (!Parts.partialDemangle(Name.str().c_str()) && Parts.isCtorOrDtor() &&
          isPrivate(Call.getArgOperand(0)));
}

bool hasEffect(const Instruction &Step, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  if (const auto *Store = dyn_cast<StoreInst>(&Step))
    return !isPrivate(Store->getPointerOperand());
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Step))
    return !isPrivate(Bulk->getDest());
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (!Call)
    return Step.mayWriteToMemory();
  const Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return true;
  const StringRef Name = Callee->getName();
  if (Callee->isIntrinsic() || Call->onlyReadsMemory() ||
      Name.starts_with("omp_get_") || managesPrivateCopy(*Call, Name))
    return false;
  if (Name.starts_with("__kmpc_"))
    return Name.contains("_static_loop_") || Name.ends_with("task_alloc");
  return Callee->isDeclaration() || Depth == MaxDepth ||
         any_of(instructions(*Callee), [Depth](const Instruction &Inner) {
           return hasEffect(Inner, Depth + 1) || parallelBodyOf(Inner);
         });
}

/// One function of a region.
class RegionPart {
public:
  RegionPart(Function &Code, Members Among) : Tree(Code), Loops(Tree) {
    for (Instruction &Step : instructions(Code))
      if (beginsShare(Step, Among))
        Shares.push_back(&Step);
  }

  bool hasShare() const { return !Shares.empty(); }

  bool isShared(const BasicBlock &Block) const {
    for (const Loop *Around = Loops.getLoopFor(&Block); Around;
         Around = Around->getParentLoop())
      if (const BasicBlock *Header = Around->getHeader();
          Header->getName().starts_with("omp.inner.for.cond") &&
          any_of(Shares, [&](const Instruction *Begin) {
            return Tree.dominates(Begin, Header);
          }))
        return true;
    return false;
  }

  bool isRunByEach(const BasicBlock &Block) const {
    if (!Tree.isReachableFromEntry(&Block) || isShared(Block) ||
        isa<UnreachableInst>(Block.getTerminator()))
      return false;
    for (const DomTreeNode *Node = Tree.getNode(&Block); Node;
         Node = Node->getIDom())
      if (startsCompilersOwn(*Node->getBlock()))
        return false;
    return true;
  }

  bool carries(Argument &Parameter) const {
    AllocaInst *Slot = slotOf(Parameter);
    if (!Slot)
      return false;
    SmallVector<StoreInst *> Stores = storesTo(*Slot);
    erase_if(Stores, [this](StoreInst *Store) {
      return !isShared(*Store->getParent());
    });
    return !Stores.empty() && any_of(Slot->users(), [&](const User *By) {
      const auto *Load = dyn_cast<LoadInst>(By);
      return Load && isShared(*Load->getParent()) &&
             none_of(Stores, [&](const StoreInst *Store) {
               return Tree.dominates(Store, Load);
             });
    });
  }

private:
  DominatorTree Tree;
  LoopInfo Loops;
  SmallVector<Instruction *> Shares;
};

} // namespace

bool onlySharesWork(Function &Body, Members Among) {
  bool HasShare = false;
  SetVector<Function *> Parts;
  Parts.insert(&Body);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const RegionPart Part(*Parts[Next], Among);
    HasShare |= Part.hasShare();
    if (any_of(Parts[Next]->args(),
               [&](Argument &Parameter) { return Part.carries(Parameter); }))
      return false;
    for (BasicBlock &Block : *Parts[Next]) {
      if (!Part.isRunByEach(Block))
        continue;
      for (const Instruction &Step : Block)
        if (runsFlangShare(Step, Among))
          HasShare = true;
        else if (Function *Inner = partRunBy(Step);
                 Inner && !(Among == Members::Threads && parallelBodyOf(Step)))
          Parts.insert(Inner);
        else if (hasEffect(Step) ||
                 (Among == Members::Threads && parallelBodyOf(Step)))
          return false;
    }
  }
  return HasShare;
}

bool hasCombinedLoop(Function &Body) {
  SetVector<Function *> Parts;
  Parts.insert(&Body);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    for (Instruction &Step : instructions(*Parts[Next])) {
      if (const auto Loop = StaticLoop::at(Step);
          (Loop && Loop->isCombined()) ||
          calleeNameOf(Step).starts_with("__kmpc_distribute_for_static_loop_"))
        return true;
      if (Function *Inner = partRunBy(Step))
        Parts.insert(Inner);
    }
  return false;
}

} // namespace ompxray::pass
