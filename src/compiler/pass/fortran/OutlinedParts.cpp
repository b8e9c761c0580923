#include "compiler/pass/fortran/OutlinedParts.h"

#include "compiler/pass/common/Sources.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace ompxray::pass {
namespace {

std::pair<Value *, int64_t> baseAndOffsetOf(Value *Pointer,
                                            const DataLayout &Layout) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base =
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  return {Base, Offset.getSExtValue()};
}

template <class Step>
SmallVector<Step *> accessesAt(Value &Holder, int64_t Offset) {
  SmallVector<Value *> Pointers{&Holder};
  for (User *By : Holder.users())
    if (isa<GetElementPtrInst>(By))
      Pointers.push_back(By);
  SmallVector<Step *> Found;
  for (Value *Pointer : Pointers)
    for (User *By : Pointer->users())
      if (auto *Access = dyn_cast<Step>(By);
          Access && Access->getPointerOperand() == Pointer &&
          baseAndOffsetOf(Pointer, Access->getDataLayout()) ==
              std::pair(&Holder, Offset))
        Found.push_back(Access);
  return Found;
}

/// Where Address ends up, if it is only ever passed on to one part.
Instruction &destinationOf(Instruction &Address) {
  auto *Store =
      Address.hasOneUse() ? dyn_cast<StoreInst>(Address.user_back()) : nullptr;
  const auto Arrivals = Store && Store->getValueOperand() == &Address
                            ? arrivalsOf(*Store)
                            : std::nullopt;
  return Arrivals && Arrivals->size() == 1 ? destinationOf(*Arrivals->front())
                                           : Address;
}

/// All of it is overwritten before any other use, and its address is not kept.
bool isTemporary(const Instruction &Address, uint64_t Size,
                 const DominatorTree &Tree) {
  return any_of(Address.users(), [&](const User *By) {
    const auto *Copy = dyn_cast<MemCpyInst>(By);
    const auto *Length =
        Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    const auto *Store = dyn_cast<StoreInst>(By);
    const bool Fills = Store ? Store->getPointerOperand() == &Address &&
                                   Store->getDataLayout().getTypeAllocSize(
                                       Store->getAccessType()) == Size
                             : Length && Copy->getDest() == &Address &&
                                   Length->getZExtValue() == Size;
    return Fills && all_of(Address.users(), [&](const User *Other) {
             return Other == By ||
                    (!isa<StoreInst>(Other) &&
                     Tree.dominates(By, cast<Instruction>(Other)));
           });
  });
}

} // namespace

SmallVector<LoadInst *> loadsAt(Value &Holder, int64_t Offset) {
  return accessesAt<LoadInst>(Holder, Offset);
}

SmallVector<StoreInst *> storesAt(Value &Holder, int64_t Offset) {
  return accessesAt<StoreInst>(Holder, Offset);
}

Function *partStartedBy(const Value &Step) {
  if (const auto *Call = dyn_cast<CallBase>(&Step))
    for (Value *Operand : Call->operands())
      if (auto *Part = dyn_cast<Function>(Operand);
          Part && !Part->isDeclaration() && !kernelNameOf(*Part).empty())
        return Part;
  return nullptr;
}

// A part gets that struct as its last argument.
std::optional<SmallVector<LoadInst *>> arrivalsOf(StoreInst &Store) {
  const auto [Holder, Offset] =
      baseAndOffsetOf(Store.getPointerOperand(), Store.getDataLayout());
  for (const User *By : Holder->users())
    if (Function *Part = partStartedBy(*By);
        Part && Holder->getName().contains("structArg"))
      return loadsAt(*Part->getArg(Part->arg_size() - 1), Offset);
  return std::nullopt;
}

void moveTemporariesIntoParts(Module &Unit) {
  std::vector<AllocaInst *> Variables;
  for (Function &Code : Unit)
    if (!kernelNameOf(Code).empty())
      for (Instruction &Step : instructions(Code))
        if (auto *Variable = dyn_cast<AllocaInst>(&Step);
            Variable && !Variable->hasName() &&
            !Variable->isArrayAllocation() &&
            Variable->getAllocatedType()->isStructTy())
          Variables.push_back(Variable);
  std::map<const Function *, DominatorTree> Trees;
  for (AllocaInst *Variable : Variables) {
    Instruction &Address = destinationOf(*Variable);
    Function &Part = *Address.getFunction();
    if (&Address == Variable ||
        !isTemporary(
            Address,
            Unit.getDataLayout().getTypeAllocSize(Variable->getAllocatedType()),
            Trees.try_emplace(&Part, Part).first->second))
      continue;
    Address.replaceAllUsesWith(
        IRBuilder<>(&Part.front().front()).Insert(Variable->clone()));
  }
}

} // namespace ompxray::pass
