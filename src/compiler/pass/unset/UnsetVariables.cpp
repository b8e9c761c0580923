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

bool isConstantData(Value *Pointer) {
  const auto *Global = dyn_cast<GlobalVariable>(baseOf(Pointer));
  return Global && Global->isConstant();
}

/// Whether it may leave unset bits in correct code: at the start of a
/// variable's life, or with a struct's padding.
bool mayRightlyBeUnset(Instruction *Write) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(Write))
    return !isConstantData(Copy->getRawSource());
  const auto Kind = markOf(*valueWrittenBy(*Write));
  return Kind == Mark::Unset || Kind == Mark::NeverSet;
}

} // namespace

UnsetVariables::UnsetVariables(Function &Code, UnsetValues &Values,
                               bool GuardsShadows)
    : Code(Code), Values(Values), GuardsShadows(GuardsShadows) {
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
  const auto *const Found = Variables.find(baseOf(Copy->getRawSource()));
  return Found != Variables.end() ? Found->second.Bits != nullptr
                                  : !isConstantData(Copy->getRawSource());
}

Value *UnsetVariables::addShadowLoad(LoadInst &Load, bool IsGuarded,
                                     IRBuilder<> &At) {
  Type *Stored = storedBitsOf(Load.getType(), Code.getDataLayout());
  Instruction *After = &*At.GetInsertPoint();
  BasicBlock *Usual = At.GetInsertBlock();
  if (IsGuarded)
    At.SetInsertPoint(rarely(
        At.CreateIsNotNull(originAt(At, Load.getPointerOperand())), After));
  LoadInst *Bits = unchecked(At.CreateAlignedLoad(
      Stored, bitsAt(At, Load.getPointerOperand()), Load.getAlign()));
  if (!IsGuarded)
    return ShadowLoads.emplace_back(Bits);
  At.SetInsertPoint(After);
  PHINode *Joined = At.CreatePHI(Stored, 2);
  Joined->addIncoming(Bits, Bits->getParent());
  Joined->addIncoming(Constant::getNullValue(Stored), Usual);
  return Joined;
}

void UnsetVariables::addShadow(AllocaInst &Own, Variable &Into) {
  const DataLayout &Layout = Code.getDataLayout();
  IRBuilder<> At(&Own);
  const uint64_t Size = *Own.getAllocationSize(Layout);
  Into.Bits = At.CreateAlloca(ArrayType::get(At.getInt8Ty(), Size));
  Into.Bits->setAlignment(Own.getAlign());
  Into.Origin = At.CreateAlloca(At.getInt64Ty());
  Into.IsGuarded = GuardsShadows && none_of(Into.Writes, mayRightlyBeUnset);
  At.SetInsertPoint(Code.front().getFirstNonPHIOrDbgOrAlloca());
  unchecked(At.CreateStore(At.getInt64(0), Into.Origin));
  if (Into.IsGuarded || none_of(Into.Writes, [&](const Instruction *Write) {
        const auto *Fill = dyn_cast<MemSetInst>(Write);
        return Fill && Fill->getLength() == At.getInt64(Size);
      }))
    unchecked(At.CreateMemSet(Into.Bits, At.getInt8(0), Size, Own.getAlign()));
  for (LoadInst *Load : Into.Loads) {
    Type *Of = Load->getType();
    if (!canBeUnset(Of, Layout))
      continue;
    At.SetInsertPoint(Load->getNextNode());
    Value *Stored = addShadowLoad(*Load, Into.IsGuarded, At),
          *Bits = At.CreateTrunc(Stored,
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
  const Variable &Own = Variables.find(baseOf(Pointer))->second;
  if (!Own.Bits)
    return;
  Value *Written = valueWrittenBy(Write);
  addOrigin(At, Pointer, Values.tokenOf(Written));
  if (Own.IsGuarded)
    At.SetInsertPoint(
        rarely(At.CreateIsNotNull(originAt(At, Pointer)), &Write));
  Value *Shadow = bitsAt(At, Pointer), *Bits = Values.bitsAt(At, Written);
  if (auto *Fill = dyn_cast<MemSetInst>(&Write))
    unchecked(
        At.CreateMemSet(Shadow, Bits, Fill->getLength(), Fill->getDestAlign()));
  else
    unchecked(At.CreateAlignedStore(
        At.CreateZExt(Bits, storedBitsOf(Written->getType(), Layout)), Shadow,
        cast<StoreInst>(Write).getAlign()));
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
  // As values, the origins are tokens like any other, which quiet code lacks.
  std::vector<AllocaInst *> Origins;
  for (const auto &[Own, Each] : Variables)
    if (Each.IsGuarded)
      Origins.push_back(Each.Origin);
  if (Origins.empty())
    return;
  DominatorTree Tree(Code);
  PromoteMemToReg(Origins, Tree);
}

} // namespace ompxray::pass
