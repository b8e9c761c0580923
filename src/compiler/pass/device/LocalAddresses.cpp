#include "compiler/pass/device/LocalAddresses.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Whether doing it again keeps no more values alive than its result would.
bool isCheap(const Instruction &Step) {
  const bool ChangesOneValue =
      isa<ZExtInst, SExtInst, AddrSpaceCastInst>(Step) ||
      (is_contained({Instruction::Add, Instruction::Or, Instruction::Shl},
                    Step.getOpcode()) &&
       isa<Constant>(Step.getOperand(1)));
  return !Step.getType()->isVectorTy() &&
         (ChangesOneValue || isa<GetElementPtrInst>(Step));
}

class AddressCopier {
public:
  explicit AddressCopier(ArrayRef<BasicBlock *> Blocks)
      : Inside(Blocks.begin(), Blocks.end()), Entry(*Blocks.front()) {}

  Value *copy(Value *Any, Instruction &Before, unsigned Depth);

private:
  Value *hidden(Value *Any);

  SmallPtrSet<const BasicBlock *, 8> Inside;
  BasicBlock &Entry;
  DenseMap<Value *, Value *> Hidden;
};

/// The same value, of which the optimizer no longer knows where it comes from.
Value *AddressCopier::hidden(Value *Any) {
  Type *Of = Any->getType();
  const auto *Step = dyn_cast<Instruction>(Any);
  const uint64_t Bits = Entry.getDataLayout().getTypeSizeInBits(Of);
  if (isa<Constant, AllocaInst>(Any) || (Bits != 32 && Bits != 64) ||
      (Step && Inside.contains(Step->getParent())))
    return Any;
  Value *&Known = Hidden[Any];
  if (!Known)
    Known = IRBuilder<>(&Entry.front())
                .CreateCall(InlineAsm::get(FunctionType::get(Of, Of, false), "",
                                           Bits == 32 ? "=r,0" : "=l,0", true),
                            Any);
  return Known;
}

Value *AddressCopier::copy(Value *Any, Instruction &Before, unsigned Depth) {
  const auto *Step = dyn_cast<Instruction>(Any);
  if (!Step || !Depth || !isCheap(*Step))
    return hidden(Any);
  Instruction *Copy = IRBuilder<>(&Before).Insert(Step->clone());
  for (Use &Operand : Copy->operands())
    Operand.set(copy(Operand, *Copy, Depth - 1));
  return Copy;
}

} // namespace

void keepAddressesLocal(ArrayRef<BasicBlock *> Blocks) {
  constexpr unsigned MostSteps = 6;
  SmallVector<Use *> Addresses;
  for (BasicBlock *Block : Blocks)
    for (Instruction &Step : *Block)
      if (isa<CallInst, SelectInst>(Step) && !Step.isLifetimeStartOrEnd())
        for (Use &Operand : Step.operands())
          if (isa<GetElementPtrInst, AddrSpaceCastInst>(Operand))
            Addresses.push_back(&Operand);
  AddressCopier Copier(Blocks);
  for (Use *Each : Addresses)
    Each->set(
        Copier.copy(*Each, *cast<Instruction>(Each->getUser()), MostSteps));
}

} // namespace ompxray::pass
