#include "compiler/pass/host/HostAllocators.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr int NoParameter = -1;

/// The positions of its parameters. The size is the product of two.
struct AllocatorRoutine {
  StringLiteral Name;
  int Size = NoParameter, Count = NoParameter, Freed = NoParameter;
};

constexpr AllocatorRoutine AllocatorRoutines[] = {
    {.Name = "omp_alloc", .Size = 0},
    {.Name = "omp_aligned_alloc", .Size = 1},
    {.Name = "omp_calloc", .Size = 1, .Count = 0},
    {.Name = "omp_aligned_calloc", .Size = 2, .Count = 1},
    {.Name = "omp_realloc", .Size = 1, .Freed = 0},
    {.Name = "omp_free", .Freed = 0},
    {.Name = "__kmpc_alloc", .Size = 1},
    {.Name = "__kmpc_aligned_alloc", .Size = 2},
    {.Name = "__kmpc_free", .Freed = 1},
};

void announceAllocation(CallBase &Call, const AllocatorRoutine &Routine) {
  Module &Unit = *Call.getModule();
  IRBuilder<> At(&Call);
  const auto Given = [&Call](int Position, Type *Of) -> Value * {
    return static_cast<unsigned>(Position) < Call.arg_size() &&
                   Call.getArgOperand(Position)->getType() == Of
               ? Call.getArgOperand(Position)
               : nullptr;
  };
  if (Value *Freed = Given(Routine.Freed, At.getPtrTy()))
    At.CreateCall(Unit.getOrInsertFunction("ompxray_host_omp_free",
                                           At.getVoidTy(), At.getPtrTy()),
                  Freed)
        ->setDoesNotThrow();
  Value *Size = Given(Routine.Size, At.getInt64Ty());
  if (!Size || !Call.getType()->isPointerTy() || Call.isMustTailCall())
    return;
  if (Value *Count = Given(Routine.Count, At.getInt64Ty()))
    Size = At.CreateMul(Size, Count);
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  At.SetInsertPoint(
      Invoke ? &*SplitEdge(Invoke->getParent(), Invoke->getNormalDest())
                     ->getFirstInsertionPt()
             : Call.getNextNode());
  At.CreateCall(Unit.getOrInsertFunction("ompxray_host_omp_alloc",
                                         At.getVoidTy(), At.getPtrTy(),
                                         At.getInt64Ty()),
                {&Call, Size})
      ->setDoesNotThrow();
}

} // namespace

void announceHostAllocations(Module &Unit) {
  for (const AllocatorRoutine &Routine : AllocatorRoutines)
    if (Function *Callee = Unit.getFunction(Routine.Name))
      for (User *By : Callee->users())
        if (auto *Call = dyn_cast<CallBase>(By);
            Call && Call->getCalledOperand() == Callee)
          announceAllocation(*Call, Routine);
}

} // namespace ompxray::pass
