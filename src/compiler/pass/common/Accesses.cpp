#include "compiler/pass/common/Accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

bool leadsOutside(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? Callee->isDeclaration() && isOutsideRuntime(*Callee)
                : Call.isIndirectCall();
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

bool isOutsideRuntime(const Function &Code) {
  const StringRef Name = Code.getName();
  return !Code.isIntrinsic() && !Name.starts_with("__kmpc_") &&
         !Name.starts_with("__tgt_") && !Name.starts_with("__ompxray_") &&
         !Name.starts_with("omp_") && !Name.starts_with("ompx") &&
         !Name.starts_with("llvm_omp_") && !Name.contains("printf");
}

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

bool isBlindUpdate(const Instruction &Step) {
  return isa<AtomicRMWInst>(Step) && Step.use_empty();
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

bool isMemoryCopy(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Call.arg_size() >= 3 && !Call.isMustTailCall() &&
         is_contained(
             {"memcpy", "memmove", "mempcpy", "__memcpy_chk", "__memmove_chk"},
             Callee->getName());
}

Instruction *afterReturnOf(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  if (!Next->getSinglePredecessor() || isa<PHINode>(Next->front()))
    Next = SplitBlockPredecessors(Next, Invoke->getParent(), "");
  return &*Next->getFirstInsertionPt();
}

Instruction *rarely(Value *Condition, Instruction *Before) {
  return SplitBlockAndInsertIfThen(
      Condition, Before, false,
      MDBuilder(Before->getContext()).createUnlikelyBranchWeights());
}

void gatherVariables(Function &Code) {
  const auto First = Code.front().getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &Step :
       make_early_inc_range(make_range(First, Code.front().end())))
    if (const auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && Variable->isStaticAlloca())
      Step.moveBefore(Code.front(), First);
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
