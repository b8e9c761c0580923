#include "compiler/pass/cpu/Polls.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// clang makes a loop of a load and an exchange for some atomic updates.
bool isPartOfUpdate(const Instruction &Step) {
  const auto IsRetry = [](const BasicBlock *Block) {
    return Block->getName().starts_with("atomic_cont");
  };
  return IsRetry(Step.getParent()) ||
         (Step.getName().starts_with("atomic-load") &&
          any_of(Step.users(), [&](const User *By) {
            return isa<PHINode>(By) && IsRetry(cast<PHINode>(By)->getParent());
          }));
}

/// The address that it reads, if another thread can rightly change it.
Value *polledBy(Instruction &Step) {
  if (Step.use_empty() || isPartOfUpdate(Step))
    return nullptr;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Step))
    return Update->getPointerOperand();
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Step))
    return Swap->getPointerOperand();
  auto *Load = dyn_cast<LoadInst>(&Step);
  return Load && !Load->isSimple() ? Load->getPointerOperand() : nullptr;
}

bool pollsInRuntime(const Instruction &Step) {
  const StringRef Name = calleeNameOf(Step);
  return Name == "__kmpc_flush" || Name.starts_with("__kmpc_critical") ||
         ((Name.starts_with("omp_set_") || Name.starts_with("omp_test_")) &&
          Name.contains("_lock"));
}

/// A loop that a directive shares out waits for nothing.
bool mayRepeat(const Instruction &Step, const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(Step.getParent());
  return kernelNameOf(*Step.getFunction()).empty() ||
         (Around && !Around->getHeader()->getName().starts_with("omp"));
}

void announcePoll(Instruction &Read, Value &Address) {
  IRBuilder<> At(Read.getNextNode());
  At.SetCurrentDebugLocation(Read.getDebugLoc());
  Value *Seen =
      isa<AtomicCmpXchgInst>(Read) ? At.CreateExtractValue(&Read, 0) : &Read;
  Type *Of = Seen->getType();
  Seen =
      Of->isIntOrPtrTy() || Of->isFloatingPointTy()
          ? At.CreateZExtOrTrunc(
                At.CreateBitOrPointerCast(
                    At.CreateFreeze(Seen),
                    At.getIntNTy(Read.getDataLayout().getTypeSizeInBits(Of))),
                At.getInt64Ty())
          : At.getInt64(0);
  CallInst *Call = At.CreateCall(
      Read.getModule()->getOrInsertFunction("__ompxray_poll", At.getVoidTy(),
                                            At.getInt64Ty(), At.getInt64Ty()),
      {At.CreatePtrToInt(&Address, At.getInt64Ty()), Seen});
  Call->setDoesNotThrow();
  Call->setNoSanitizeMetadata();
}

} // namespace

bool announcePolls(Function &Code) {
  SmallVector<Instruction *> Found;
  for (Instruction &Step : instructions(Code))
    if (polledBy(Step) || pollsInRuntime(Step) || isa<FenceInst>(Step))
      Found.push_back(&Step);
  if (Found.empty())
    return false;
  const LoopInfo Loops{DominatorTree(Code)};
  erase_if(Found, [&](Instruction *Step) { return !mayRepeat(*Step, Loops); });
  for (Instruction *Step : Found)
    if (Value *Address = polledBy(*Step))
      announcePoll(*Step, *Address);
    else if (isa<FenceInst>(Step))
      announcePoll(*Step, *ConstantPointerNull::get(
                              PointerType::get(Code.getContext(), 0)));
  return !Found.empty();
}

} // namespace ompxray::pass
