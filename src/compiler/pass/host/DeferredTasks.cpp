#include "compiler/pass/host/DeferredTasks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// A map array that is a constant, which the task's code, or what it calls,
/// uses. Guess: compilers name the map arrays ".offload_maptypes",
/// ".offload_ptrs" and
/// ".offload_sizes". With other names the task's items are not announced, and a
/// host read that comes too early may be missed.
Value *constantIn(Function &Code, StringRef Array, unsigned Depth = 2) {
  for (Instruction &Step : instructions(Code))
    for (Value *Operand : Step.operands()) {
      if (isa<GlobalVariable>(Operand) && Operand->getName().starts_with(Array))
        return Operand;
      if (auto *Callee = dyn_cast<Function>(Operand); Callee && Depth > 0)
        if (Value *Found = constantIn(*Callee, Array, Depth - 1))
          return Found;
    }
  return nullptr;
}

/// The other map arrays are copied into the task right after it is allocated.
MemCpyInst *copyOf(StringRef Array, CallBase &Allocation) {
  for (Instruction *Step = &Allocation; Step;) {
    if (auto *Copy = dyn_cast<MemCpyInst>(Step);
        Copy &&
        getUnderlyingObject(Copy->getSource())->getName().starts_with(Array))
      return Copy;
    const auto *Invoke = dyn_cast<InvokeInst>(Step);
    Step = Invoke ? &Invoke->getNormalDest()->front() : Step->getNextNode();
  }
  return nullptr;
}

void announce(CallBase &Allocation) {
  constexpr unsigned EntryParameter = 5;
  auto *Entry = dyn_cast<Function>(Allocation.getArgOperand(EntryParameter));
  MemCpyInst *Begins = copyOf(".offload_ptrs", Allocation),
             *OfSizes = copyOf(".offload_sizes", Allocation);
  if (!Entry || !Begins)
    return;
  Value *Types = constantIn(*Entry, ".offload_maptypes"),
        *Sizes =
            OfSizes ? OfSizes->getDest() : constantIn(*Entry, ".offload_sizes");
  if (!Types || !Sizes)
    return;
  IRBuilder<> At((OfSizes ? OfSizes : Begins)->getNextNode());
  Type *Pointer = At.getPtrTy();
  At.CreateCall(Allocation.getModule()->getOrInsertFunction(
                    "ompxray_task_maps", At.getVoidTy(), At.getInt64Ty(),
                    Pointer, Pointer, Pointer),
                {At.CreateLShr(Begins->getLength(), 3), Begins->getDest(),
                 Sizes, Types})
      ->setDoesNotThrow();
}

} // namespace

void announceDeferredTasks(Module &Unit) {
  if (Function *Allocate = Unit.getFunction("__kmpc_omp_target_task_alloc"))
    for (User *By : Allocate->users())
      if (auto *Call = dyn_cast<CallBase>(By))
        announce(*Call);
}

} // namespace ompxray::pass
