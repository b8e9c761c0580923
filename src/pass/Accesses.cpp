#include "Accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

bool leadsOutside(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Call.isIndirectCall();
  const StringRef Name = Callee->getName();
  return Callee->isDeclaration() && !Callee->isIntrinsic() &&
         !Name.starts_with("__kmpc_") && !Name.starts_with("__tgt_") &&
         !Name.starts_with("__ompxray_") && !Name.starts_with("omp_") &&
         !Name.starts_with("ompx") && !Name.contains("printf");
}

bool escapesBy(const Use &Operand) {
  const User *By = Operand.getUser();
  const auto *Call = dyn_cast<CallBase>(By);
  return Operand->getType()->isPointerTy() &&
         (isa<ReturnInst>(By) ||
          (isa<StoreInst>(By) && Operand.getOperandNo() == 0) ||
          (Call && !isa<IntrinsicInst>(Call) && Call->isArgOperand(&Operand)));
}

void addAccesses(Instruction &Step, std::vector<Access> &Into) {
  const auto Add = [&](unsigned Operand, Type *Of, Align Alignment, bool Reads,
                       bool Writes) {
    const TypeSize Size = Step.getDataLayout().getTypeStoreSize(Of);
    if (!Size.isScalable() && Size.getFixedValue() != 0)
      Into.push_back({&Step, &Step.getOperandUse(Operand),
                      ConstantInt::get(Type::getInt64Ty(Step.getContext()),
                                       Size.getFixedValue()),
                      Alignment, Reads, Writes});
  };
  if (auto *Load = dyn_cast<LoadInst>(&Step)) {
    if (!Load->use_empty() || Load->isVolatile())
      Add(0, Load->getType(), Load->getAlign(), true, false);
  } else if (auto *Store = dyn_cast<StoreInst>(&Step)) {
    Add(1, Store->getAccessType(), Store->getAlign(), false, true);
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&Step)) {
    Add(0, Update->getType(), Update->getAlign(),
        Update->getOperation() != AtomicRMWInst::Xchg || !Update->use_empty(),
        true);
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Step)) {
    Add(0, Swap->getNewValOperand()->getType(), Swap->getAlign(), true, true);
  } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&Step)) {
    if (isa<MemTransferInst>(Bulk))
      Into.push_back({&Step, &Bulk->getArgOperandUse(1), Bulk->getLength(),
                      Align(), true, false});
    Into.push_back({&Step, &Bulk->getArgOperandUse(0), Bulk->getLength(),
                    Align(), false, true});
  }
}

} // namespace

Operations operationsOf(Function &Code) {
  Operations Found;
  for (Instruction &Step : instructions(Code)) {
    if (Step.hasMetadata(LLVMContext::MD_nosanitize))
      continue;
    addAccesses(Step, Found.Accesses);
    if (auto *Call = dyn_cast<CallBase>(&Step); Call && leadsOutside(*Call))
      Found.Calls.push_back(Call);
    for (Use &Operand : Step.operands())
      if (escapesBy(Operand))
        Found.Escapes.push_back(&Operand);
  }
  return Found;
}

Value *baseOf(Value *Address) {
  constexpr unsigned NoLimit = 0;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, NoLimit);
  // Null is no rival to a pointer that is there whichever gets chosen.
  const auto IsEverywhere = [](const Value *Object) {
    const auto *Step = dyn_cast<Instruction>(Object);
    return !Step ||
           (Step->getParent()->isEntryBlock() && !Step->isTerminator());
  };
  if (all_of(Objects, IsEverywhere))
    erase_if(Objects, IsaPred<ConstantPointerNull>);
  return Objects.size() == 1 ? const_cast<Value *>(Objects[0])
                             : getUnderlyingObject(Address, NoLimit);
}

const Constant *constantStoredBy(const Instruction &Step) {
  if (const auto *Fill = dyn_cast<MemSetInst>(&Step))
    return dyn_cast<Constant>(Fill->getValue());
  const auto *Store = dyn_cast<StoreInst>(&Step);
  return Store ? dyn_cast<Constant>(Store->getValueOperand()) : nullptr;
}

bool isPartialUpdate(const LoadInst &Load) {
  if (!Load.hasOneUse())
    return false;
  const auto *Step = cast<Instruction>(Load.user_back());
  if (!isa<InsertElementInst>(Step) &&
      !(Step->isBitwiseLogicOp() && isa<Constant>(Step->getOperand(1))))
    return false;
  while (Step->hasOneUse() &&
         (Step->isBitwiseLogicOp() || isa<InsertElementInst>(Step)))
    Step = cast<Instruction>(Step->user_back());
  const auto *Store = dyn_cast<StoreInst>(Step);
  return Store && Store->getPointerOperand() == Load.getPointerOperand();
}

bool isCopy(const Use &OfValue) {
  const User *By = OfValue.getUser();
  if (isa<StoreInst>(By))
    return OfValue.getOperandNo() == 0;
  if (const auto *Call = dyn_cast<CallBase>(By))
    return !isa<IntrinsicInst>(Call) && Call->isArgOperand(&OfValue) &&
           !Call->paramHasAttr(Call->getArgOperandNo(&OfValue),
                               Attribute::NoUndef);
  // C gives no sign of whether a result is a number or a small struct.
  if (const auto *Return = dyn_cast<ReturnInst>(By))
    return !OfValue->getType()->isFloatingPointTy() &&
           !Return->getFunction()->hasRetAttribute(Attribute::NoUndef);
  return isa<InsertValueInst>(By);
}

void forgetMemoryEffects(Module &Unit) {
  for (Function &Code : Unit) {
    if (Code.isDeclaration())
      continue;
    Code.removeFnAttr(Attribute::Memory);
    for (User *Caller : Code.users())
      if (auto *Call = dyn_cast<CallBase>(Caller))
        Call->removeFnAttr(Attribute::Memory);
  }
}

} // namespace ompxray::pass
