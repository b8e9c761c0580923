#include "compiler/pass/unset/UnsetVariables.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

template <class Step> Step *unchecked(Step *Own) {
  Own->setNoSanitizeMetadata();
  return Own;
}

/// A store or a memset.
Value *valueWrittenBy(Instruction &Write) {
  return Write.getOperand(isa<StoreInst>(Write) ? 0 : 1);
}

Type *storedBitsOf(Type *Of, const DataLayout &Layout) {
  return IntegerType::get(Of->getContext(), Layout.getTypeStoreSizeInBits(Of));
}

} // namespace

UnsetVariables::UnsetVariables(Function &Code, UnsetValues &Values)
    : Code(Code), Values(Values) {
  std::vector<AllocaInst *> Scalars;
  for (Instruction &Step : Code.front())
    if (auto *Own = dyn_cast<AllocaInst>(&Step);
        Own && isPrivateToFunction(*Own)) {
      Variables[Own] = {};
      if (isAllocaPromotable(Own))
        Scalars.push_back(Own);
    }
  for (Instruction &Step : instructions(Code)) {
    auto *Bulk = dyn_cast<MemIntrinsic>(&Step);
    Value *Pointer =
        Bulk ? Bulk->getRawDest() : getLoadStorePointerOperand(&Step);
    auto *const Found =
        Pointer ? Variables.find(baseOf(Pointer)) : Variables.end();
    if (Found == Variables.end())
      continue;
    if (auto *Load = dyn_cast<LoadInst>(&Step))
      Found->second.Loads.push_back(Load);
    else
      Found->second.Writes.push_back(&Step);
  }
  standInForScalars(Scalars);
}

// Unoptimized code keeps its variables in memory, for debuggers. So a copy of
// each is put into registers, and only the shadows of that copy are kept.
void UnsetVariables::standInForScalars(ArrayRef<AllocaInst *> Scalars) {
  std::vector<AllocaInst *> Copies;
  for (AllocaInst *Own : Scalars) {
    const Variable Scalar = std::exchange(Variables[Own], {});
    if (Own->getAllocatedType()->isPointerTy())
      continue;
    AllocaInst *Copy = Copies.emplace_back(
        IRBuilder<>(Own).CreateAlloca(Own->getAllocatedType()));
    for (LoadInst *Load : Scalar.Loads) {
      IRBuilder<> At(Load->getNextNode());
      Instruction *StandIn =
          At.Insert(new FreezeInst(At.CreateLoad(Load->getType(), Copy)));
      Load->replaceAllUsesWith(StandIn);
      StandIns.emplace_back(Load, StandIn);
    }
    for (Instruction *Store : Scalar.Writes)
      IRBuilder<>(Store).CreateStore(valueWrittenBy(*Store), Copy);
  }
  if (Copies.empty())
    return;
  DenseSet<const Instruction *> OwnPhis;
  for (BasicBlock &Block : Code)
    for (const PHINode &Phi : Block.phis())
      OwnPhis.insert(&Phi);
  DominatorTree Tree(Code);
  PromoteMemToReg(Copies, Tree);
  for (BasicBlock &Block : Code)
    for (PHINode &Phi : Block.phis())
      if (!OwnPhis.contains(&Phi))
        PhisOfStandIns.push_back(&Phi);
}

bool UnsetVariables::isPrivate(Value *Pointer) const {
  return Variables.contains(baseOf(Pointer));
}

bool UnsetVariables::mayWriteUnset(Instruction &Write) const {
  const auto *Copy = dyn_cast<MemTransferInst>(&Write);
  if (!Copy)
    return Values.mayBeUnset(valueWrittenBy(Write));
  Value *From = baseOf(Copy->getRawSource());
  const auto *Global = dyn_cast<GlobalVariable>(From);
  const auto *const Found = Variables.find(From);
  return Found != Variables.end() ? Found->second.Bits != nullptr
                                  : !Global || !Global->isConstant();
}

void UnsetVariables::addShadow(AllocaInst &Own, Variable &Into) {
  const DataLayout &Layout = Code.getDataLayout();
  IRBuilder<> At(&Own);
  const uint64_t Size = *Own.getAllocationSize(Layout);
  Into.Bits = At.CreateAlloca(ArrayType::get(At.getInt8Ty(), Size));
  Into.Bits->setAlignment(Own.getAlign());
  Into.Origin = At.CreateAlloca(At.getInt64Ty());
  At.SetInsertPoint(Code.front().getFirstNonPHIOrDbgOrAlloca());
  unchecked(At.CreateStore(At.getInt64(0), Into.Origin));
  if (none_of(Into.Writes, [&](const Instruction *Write) {
        const auto *Fill = dyn_cast<MemSetInst>(Write);
        return Fill && Fill->getLength() == At.getInt64(Size);
      }))
    unchecked(At.CreateMemSet(Into.Bits, At.getInt8(0), Size, Own.getAlign()));
  for (LoadInst *Load : Into.Loads) {
    Type *Of = Load->getType();
    if (!canBeUnset(Of, Layout))
      continue;
    At.SetInsertPoint(Load->getNextNode());
    Value *Bits = At.CreateTrunc(
        ShadowLoads.emplace_back(unchecked(At.CreateAlignedLoad(
            storedBitsOf(Of, Layout), bitsAt(At, Load->getPointerOperand()),
            Load->getAlign()))),
        At.getIntNTy(Layout.getTypeSizeInBits(Of)));
    Value *Origin = originAt(At, Load->getPointerOperand());
    Origin = At.CreateSelect(At.CreateIsNull(Bits), At.getInt64(0), Origin);
    Values.addSource(*Load, *cast<Instruction>(Origin), *Bits);
  }
}

void UnsetVariables::spread() {
  for (bool HasMore = true; std::exchange(HasMore, false);) {
    Values.spread();
    for (auto &[Own, Each] : Variables)
      if (!Each.Bits && any_of(Each.Writes, [this](Instruction *Write) {
            return mayWriteUnset(*Write);
          })) {
        addShadow(*cast<AllocaInst>(Own), Each);
        HasMore = true;
      }
  }
}

Value *UnsetVariables::bitsAt(IRBuilder<> &At, Value *Pointer) {
  Value *Own = baseOf(Pointer);
  AllocaInst *Bits = Variables.find(Own)->second.Bits;
  if (!Bits || Pointer == Own)
    return Bits;
  Value *Address = At.CreatePtrToInt(Pointer, At.getInt64Ty());
  return At.CreatePtrAdd(
      Bits, At.CreateSub(Address, At.CreatePtrToInt(
                                      At.CreatePointerBitCastOrAddrSpaceCast(
                                          Own, Pointer->getType()),
                                      At.getInt64Ty())));
}

Value *UnsetVariables::originAt(IRBuilder<> &At, Value *Pointer) {
  AllocaInst *Origin = Variables.find(baseOf(Pointer))->second.Origin;
  return Origin ? unchecked(At.CreateLoad(At.getInt64Ty(), Origin)) : nullptr;
}

void UnsetVariables::addOrigin(IRBuilder<> &At, Value *Pointer, Value *Token) {
  if (isa<ConstantInt>(Token))
    return;
  Value *Old = originAt(At, Pointer);
  unchecked(At.CreateStore(At.CreateSelect(At.CreateIsNull(Token), Old, Token),
                           Variables.find(baseOf(Pointer))->second.Origin));
}

void UnsetVariables::mirror(Instruction &Write, Value *Pointer) {
  const DataLayout &Layout = Code.getDataLayout();
  IRBuilder<> At(&Write);
  Value *Shadow = bitsAt(At, Pointer), *Written = valueWrittenBy(Write);
  if (!Shadow)
    return;
  Value *Bits = Values.bitsOf(Written);
  if (auto *Fill = dyn_cast<MemSetInst>(&Write))
    unchecked(
        At.CreateMemSet(Shadow, Bits, Fill->getLength(), Fill->getDestAlign()));
  else
    unchecked(At.CreateAlignedStore(
        At.CreateZExt(Bits, storedBitsOf(Written->getType(), Layout)), Shadow,
        cast<StoreInst>(Write).getAlign()));
  addOrigin(At, Pointer, Values.tokenOf(Written));
}

void UnsetVariables::finish() {
  for (const auto &[Load, StandIn] : StandIns) {
    StandIn->replaceAllUsesWith(Load);
    StandIn->eraseFromParent();
  }
  for (Instruction *Phi : PhisOfStandIns)
    Phi->dropAllReferences();
  for (Instruction *Phi : PhisOfStandIns)
    Phi->eraseFromParent();
}

} // namespace ompxray::pass
