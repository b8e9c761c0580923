#include "compiler/pass/unset/UnsetValues.h"

#include "Layout.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

bool isZero(const Value *Any) {
  const auto *Fixed = dyn_cast<Constant>(Any);
  return Fixed && Fixed->isNullValue();
}

/// The intrinsics whose result has the bits of their operands in other places.
bool movesBits(const Instruction &Step) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  return Call && Step.getType()->isIntegerTy() &&
         is_contained({Intrinsic::bswap, Intrinsic::bitreverse, Intrinsic::fshl,
                       Intrinsic::fshr},
                      Call->getIntrinsicID());
}

bool picksMembers(const Instruction &Step) {
  return isa<ExtractValueInst, InsertValueInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(Step);
}

/// The optimizer copies a byte into others by a product, as for a memset.
bool repeatsByte(const Instruction &Step) {
  using namespace PatternMatch;
  Value *Byte = nullptr;
  const APInt *Places = nullptr;
  return match(&Step, m_Mul(m_ZExt(m_Value(Byte)), m_APInt(Places))) &&
         Byte->getType()->isIntegerTy(8) && Places->getBitWidth() % 8 == 0 &&
         Places->ugt(0xff) &&
         Places->isSubsetOf(
             APInt::getSplat(Places->getBitWidth(), APInt(8, 1)));
}

/// The steps that compilers also use to pack and unpack a struct.
bool onlyRearranges(const Instruction &Step) {
  return picksMembers(Step) || repeatsByte(Step) || Step.isShift() ||
         Step.isBitwiseLogicOp() ||
         isa<PHINode, SelectInst, FreezeInst, BitCastInst, TruncInst, ZExtInst,
             PtrToIntInst, IntToPtrInst>(Step);
}

/// The optimizer folds a shift to the left into a product. 0 for any other.
unsigned shiftInProduct(const Instruction &Step) {
  const auto *Factor = Step.getOpcode() == Instruction::Mul
                           ? dyn_cast<ConstantInt>(Step.getOperand(1))
                           : nullptr;
  return Factor && !Factor->isZero() ? Factor->getValue().countr_zero() : 0;
}

/// A carry only moves upwards.
bool isSum(const Instruction &Step) {
  return Step.getOpcode() == Instruction::Add ||
         Step.getOpcode() == Instruction::Sub;
}

auto dataOperandsOf(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  return Call ? Call->args() : Step.operands();
}

/// For an extractvalue or an insertvalue, in bits.
uint64_t offsetOfMember(Type *Whole, ArrayRef<unsigned> Indices,
                        const DataLayout &Layout) {
  IRBuilder<> Make(Whole->getContext());
  SmallVector<Value *> Path{Make.getInt32(0)};
  for (const unsigned Index : Indices)
    Path.push_back(Make.getInt32(Index));
  return 8 * Layout.getIndexedOffsetInType(Whole, Path);
}

/// A token's bytes, spread over the bits of an integer.
Value *bitsInToken(IRBuilder<> &At, Value *Token, unsigned Size) {
  Value *Bytes = At.CreateTrunc(At.CreateLShr(Token, layout::TokenBytesShift),
                                At.getInt32Ty());
  const auto Word = [&At](Value *Four) {
    return At.CreateMul(
        At.CreateAnd(At.CreateMul(Four, At.getInt32(0x204081)), 0x01010101),
        At.getInt32(0xff));
  };
  if (Size <= 4)
    return Word(Bytes);
  return At.CreateOr(
      At.CreateZExt(Word(At.CreateAnd(Bytes, 0xf)), At.getInt64Ty()),
      At.CreateShl(
          At.CreateZExt(Word(At.CreateLShr(Bytes, 4)), At.getInt64Ty()), 32));
}

} // namespace

bool isMathFunction(const Function &Callee) {
  static const Regex Names(
      "^(__nv_.*|__ocml_.*|__(mul|div)[sdxt]c3|l{0,2}abs|(c?(a?(sin|cos|tan)h?|"
      "exp|log|pow|sqrt|abs)|"
      "carg|atan2|sincos|exp(2|10|m1)|log(2|10|1p|b)|ilogb|cbrt|hypot|erfc?|["
      "lt]gamma|[jy][01n]|"
      "f(abs|mod|max|min|dim|ma)|remainder|remquo|l{0,2}r(int|ound)|nearbyint|"
      "floor|ceil|trunc|"
      "ldexp|frexp|modf|scalbl?n|copysign|nextafter)[fl]?)$");
  return Callee.isDeclaration() && !Callee.isIntrinsic() &&
         Names.match(Callee.getName());
}

bool canBeUnset(Type *Of, const DataLayout &Layout) {
  return Of->isSized() && !Of->isTargetExtTy() && !Of->isX86_AMXTy() &&
         !Layout.getTypeSizeInBits(Of).isScalable() &&
         Layout.getTypeSizeInBits(Of) != 0 &&
         Layout.getTypeStoreSize(Of) <= layout::LineSize;
}

Value *eitherToken(IRBuilder<> &At, Value *Left, Value *Right) {
  if (isZero(Left) || isZero(Right) || Left == Right)
    return isZero(Left) ? Right : Left;
  return At.CreateSelect(At.CreateIsNotNull(Left), Left, Right);
}

void UnsetValues::addSource(Value &Source, ArrayRef<Value *> Tokens,
                            IRBuilder<> &At, bool IsNumber) {
  Value *Origin = NoToken;
  for (Value *Token : Tokens)
    Origin = eitherToken(At, Origin, Token);
  Type *Of = Source.getType();
  IsNumber |= Of->isFloatingPointTy() || Of->isPointerTy() ||
              Layout.getTypeStoreSize(Of) == 1;
  Known[&Source] = {.Unset = IsNumber ? Extent::All : Extent::Some,
                    .IsSource = true,
                    .Origin = isa<Instruction>(Origin)
                                  ? Origin
                                  : At.Insert(new FreezeInst(Origin)),
                    .Tokens = SmallVector<Value *, 1>(Tokens)};
  Changed.push_back(&Source);
}

void UnsetValues::addSource(Value &Source, Instruction &Origin, Value &Bits) {
  Known[&Source] = {.Unset = Extent::Unknown,
                    .IsSource = true,
                    .Origin = &Origin,
                    .Bits = &Bits};
  Changed.push_back(&Source);
}

bool UnsetValues::mayHaveSetBytes(const Value *Any) const {
  const auto *Step = dyn_cast<Instruction>(Any);
  while (Step && isSum(*Step) && !hasExactOrigin(Step))
    Step = dyn_cast<Instruction>(
        Step->getOperand(hasExactOrigin(Step->getOperand(0))));
  return Step && !hasExactOrigin(Step) && Step->getType()->isIntegerTy() &&
         (Step->isShift() || Step->getOpcode() == Instruction::And ||
          Step->getOpcode() == Instruction::Or);
}

bool UnsetValues::isComputation(const CallBase &Call) const {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !isa<CallInst>(Call) || markOf(Call))
    return false;
  if (isMathFunction(*Callee))
    return true;
  if (Call.getType()->isVoidTy())
    return false;
  if (Callee->isIntrinsic())
    return Call.doesNotAccessMemory();
  if (any_of(Call.args(),
             [](const Use &Given) { return Given->getType()->isPointerTy(); }))
    return false;
  return Callee->isDeclaration() ? Call.doesNotAccessMemory()
                                 : !isProgramsOwn(*Callee);
}

UnsetValues::Extent UnsetValues::extentOf(const Value *Any) const {
  const auto Found = Known.find(Any);
  return Found == Known.end() ? Extent::None : Found->second.Unset;
}

UnsetValues::Extent UnsetValues::extentAfter(const Instruction &Step) const {
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (!canBeUnset(Step.getType(), Layout) ||
      !(onlyRearranges(Step) || (Call && isComputation(*Call)) ||
        isa<BinaryOperator, UnaryOperator, CastInst, CmpInst,
            GetElementPtrInst>(Step)))
    return Extent::None;
  // clang tests a complex product for NaN, only to compute it with more care.
  if (const auto *Test = dyn_cast<FCmpInst>(&Step);
      Test && Test->getName().starts_with("isnan_cmp"))
    return Extent::None;
  Extent Most = Extent::None;
  for (const Value *Operand : dataOperandsOf(Step))
    Most = std::max(Most, extentOf(Operand));
  const Extent Narrowed = Most > Extent::All ? Extent::Unknown : Most;
  if (Most == Extent::None || isa<PHINode, FreezeInst, BitCastInst>(Step) ||
      Step.getOpcode() == Instruction::Xor)
    return Most;
  if (const auto *Choice = dyn_cast<SelectInst>(&Step))
    return Choice->getCondition()->getType()->isVectorTy() ||
                   (Step.getType()->isIntegerTy(1) &&
                    mayBeUnset(Choice->getCondition()))
               ? Extent::Unknown
               : std::max({Extent::All, extentOf(Choice->getTrueValue()),
                           extentOf(Choice->getFalseValue())});
  if (isa<ExtractValueInst, ExtractElementInst>(Step))
    return Narrowed;
  if (picksMembers(Step) || Step.isBitwiseLogicOp() || movesBits(Step) ||
      repeatsByte(Step))
    return Extent::Unknown;
  if (Step.getType()->isVectorTy())
    return std::min(Most, Extent::Some);
  switch (Step.getOpcode()) {
  case Instruction::Shl:
  case Instruction::LShr:
    return Extent::Unknown;
  case Instruction::ZExt:
    return std::max(Most, Extent::Some);
  case Instruction::SExt:
    return Most;
  case Instruction::Add:
  case Instruction::Sub:
    return Most == Extent::Unknown ? Most : Extent::All;
  case Instruction::Trunc:
  case Instruction::AShr:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    return Narrowed;
  case Instruction::ICmp:
    return isa<ConstantInt>(Step.getOperand(1)) ? Narrowed : Extent::All;
  default:
    return shiftInProduct(Step) ? Narrowed : Extent::All;
  }
}

void UnsetValues::spread() {
  while (!Changed.empty()) {
    Value *From = Changed.pop_back_val();
    for (User *By : From->users()) {
      auto &Step = cast<Instruction>(*By);
      const Extent Unset = extentAfter(Step);
      if (Unset == Extent::None)
        continue;
      const bool IsComputed = !onlyRearranges(Step) || mayBeComputed(From);
      Shadow &Own = Known[&Step];
      if (Own.IsSource || (Unset <= Own.Unset && IsComputed <= Own.IsComputed))
        continue;
      Own.Unset = std::max(Own.Unset, Unset);
      Own.IsComputed |= IsComputed;
      Changed.push_back(&Step);
    }
  }
}

IntegerType *UnsetValues::bitsTypeOf(Type *Of) const {
  return IntegerType::get(Of->getContext(), Layout.getTypeSizeInBits(Of));
}

/// For code that needs only the value's origin, or its operands' shadows.
Instruction *UnsetValues::placeFor(Value *Any) {
  const bool IsSource = Known[Any].IsSource;
  auto *Step = cast<Instruction>(IsSource ? Known[Any].Origin : Any);
  return IsSource || isa<PHINode>(Step) ? &**Step->getInsertionPointAfterDef()
                                        : Step;
}

Value *UnsetValues::allIf(IRBuilder<> &At, Value *Token, Type *Of) {
  return At.CreateSExt(At.CreateIsNotNull(Token), bitsTypeOf(Of));
}

Value *UnsetValues::originOf(Value *Any) {
  if (!mayBeUnset(Any))
    return NoToken;
  if (!Known[Any].Origin) {
    Value *Origin = buildOrigin(*cast<Instruction>(Any));
    Known[Any].Origin = Origin;
  }
  return Known[Any].Origin;
}

Value *UnsetValues::bitsOf(Value *Any) {
  if (!mayBeUnset(Any))
    return Constant::getNullValue(bitsTypeOf(Any->getType()));
  if (Value *Bits = Known[Any].Bits)
    return Bits;
  Value *Bits = nullptr;
  if (extentOf(Any) == Extent::All) {
    Value *Origin = originOf(Any);
    IRBuilder<> At(placeFor(Any));
    Bits = allIf(At, Origin, Any->getType());
  } else {
    Bits = Known[Any].IsSource ? bitsOfSource(*Any)
                               : buildBits(*cast<Instruction>(Any));
  }
  return Known[Any].Bits = Bits;
}

Value *UnsetValues::bitsAt(IRBuilder<> &At, Value *Any) {
  return extentOf(Any) == Extent::All ? allIf(At, originOf(Any), Any->getType())
                                      : bitsOf(Any);
}

Value *UnsetValues::tokenOf(Value *Any) {
  if (hasExactOrigin(Any))
    return originOf(Any);
  if (!Known[Any].Token) {
    Value *Origin = originOf(Any), *Bits = bitsOf(Any);
    IRBuilder<> At(placeFor(Any));
    Known[Any].Token = At.CreateSelect(At.CreateIsNull(Bits), NoToken, Origin);
  }
  return Known[Any].Token;
}

// The program's own values are frozen wherever a shadow depends on them, since
// they may be poison.
Value *UnsetValues::buildOrigin(Instruction &Step) {
  IRBuilder<> At(&Step);
  if (auto *Phi = dyn_cast<PHINode>(&Step))
    return Phis
        .emplace_back(OpenPhi{At.CreatePHI(NoToken->getType(), 0), Phi, false})
        .Own;
  if (auto *Choice = dyn_cast<SelectInst>(&Step);
      Choice && hasExactOrigin(Choice)) {
    Value *IfTrue = originOf(Choice->getTrueValue()),
          *IfFalse = originOf(Choice->getFalseValue()),
          *OfCondition = tokenOf(Choice->getCondition());
    return eitherToken(
        At, OfCondition,
        IfTrue == IfFalse
            ? IfTrue
            : At.CreateSelect(At.CreateFreeze(Choice->getCondition()), IfTrue,
                              IfFalse));
  }
  if (Step.getOpcode() == Instruction::Mul && Step.getType()->isIntegerTy() &&
      !isa<Constant>(Step.getOperand(1)))
    return originOfProduct(Step);
  // A sum over a loop then keeps the origin of its first unset term.
  SmallVector<Value *> Operands(dataOperandsOf(Step));
  partition(Operands, IsaPred<PHINode>);
  Value *Origin = NoToken;
  for (Value *Operand : Operands)
    Origin = eitherToken(At, Origin,
                         hasExactOrigin(&Step) ? tokenOf(Operand)
                                               : originOf(Operand));
  return Origin;
}

/// Programs mask a term by a factor of 0 or 1.
Value *UnsetValues::originOfProduct(Instruction &Step) {
  Value *Left = Step.getOperand(0), *Right = Step.getOperand(1),
        *OfLeft = tokenOf(Left), *OfRight = tokenOf(Right);
  IRBuilder<> At(&Step);
  const auto Unmasked = [&](Value *Token, Value *Factor, Value *OfFactor) {
    return isZero(Token)
               ? Token
               : At.CreateSelect(
                     At.CreateAnd(At.CreateIsNull(At.CreateFreeze(Factor)),
                                  At.CreateIsNull(OfFactor)),
                     NoToken, Token);
  };
  Value *FromLeft = Unmasked(OfLeft, Right, OfRight);
  return eitherToken(At, FromLeft, Unmasked(OfRight, Left, OfLeft));
}

Value *UnsetValues::bitsOfSource(Value &Source) {
  IRBuilder<> At(placeFor(&Source));
  IntegerType *Whole = bitsTypeOf(Source.getType());
  const uint64_t Size = Layout.getTypeStoreSize(Source.getType());
  Value *Bits = Constant::getNullValue(Whole);
  for (const auto &[Index, Token] : enumerate(Known[&Source].Tokens)) {
    const uint64_t Done = Index * layout::BytesInToken;
    Bits = At.CreateOr(
        At.CreateShl(
            At.CreateZExtOrTrunc(bitsInToken(At, Token, Size - Done), Whole),
            8 * Done),
        Bits);
  }
  return Bits;
}

Value *UnsetValues::bitsOfChoice(SelectInst &Choice) {
  Value *Condition = Choice.getCondition(),
        *IfTrue = bitsOf(Choice.getTrueValue()),
        *IfFalse = bitsOf(Choice.getFalseValue()),
        *Undecided = bitsOf(Condition);
  IRBuilder<> At(&Choice);
  Type *Whole = IfTrue->getType(), *Lanes = Whole;
  if (auto *Vector = dyn_cast<FixedVectorType>(Condition->getType()))
    Lanes = FixedVectorType::get(bitsTypeOf(Choice.getType()->getScalarType()),
                                 Vector->getNumElements());
  Value *Either = Constant::getAllOnesValue(Lanes);
  // A logical `and` or `or` may be decided by its other operand.
  if (Choice.getType()->isIntegerTy(1))
    Either = At.CreateOr({At.CreateFreeze(At.CreateXor(Choice.getTrueValue(),
                                                       Choice.getFalseValue())),
                          IfTrue, IfFalse});
  Value *Chosen = At.CreateSelect(At.CreateFreeze(Condition),
                                  At.CreateBitCast(IfTrue, Lanes),
                                  At.CreateBitCast(IfFalse, Lanes));
  if (mayBeUnset(Condition))
    Chosen = At.CreateSelect(At.CreateBitCast(Undecided, Condition->getType()),
                             Either, Chosen);
  return At.CreateBitCast(Chosen, Whole);
}

Value *UnsetValues::bitsOfLogic(Instruction &Step) {
  Value *Left = bitsOf(Step.getOperand(0)), *Right = bitsOf(Step.getOperand(1));
  IRBuilder<> At(&Step);
  if (Step.getOpcode() == Instruction::Xor)
    return At.CreateOr(Left, Right);
  // Where an operand does not decide the result alone.
  const auto LeavesOpen = [&](unsigned Side, Value *Unset) {
    Value *Given = Step.getOperand(Side);
    Given = At.CreateBitCast(isa<ConstantInt>(Given) ? Given
                                                     : At.CreateFreeze(Given),
                             Unset->getType());
    return At.CreateOr(
        Step.getOpcode() == Instruction::And ? Given : At.CreateNot(Given),
        Unset);
  };
  Value *FromLeft =
      isZero(Left) ? Left : At.CreateAnd(Left, LeavesOpen(1, Right));
  return isZero(Right)
             ? FromLeft
             : At.CreateOr(At.CreateAnd(Right, LeavesOpen(0, Left)), FromLeft);
}

/// The optimizer compares all of a packed struct in place of one member.
Value *UnsetValues::bitsOfComparison(ICmpInst &Compare) {
  Value *Unset = bitsOf(Compare.getOperand(0)), *Limit = Compare.getOperand(1);
  IRBuilder<> At(&Compare);
  Value *Given = At.CreateFreeze(Compare.getOperand(0));
  if (Compare.isEquality())
    return At.CreateAnd(At.CreateIsNotNull(Unset),
                        At.CreateIsNull(At.CreateAnd(At.CreateXor(Given, Limit),
                                                     At.CreateNot(Unset))));
  if (Compare.isSigned()) {
    const APInt Sign =
        APInt::getSignMask(Given->getType()->getIntegerBitWidth());
    Given = At.CreateXor(Given, Sign);
    Limit = At.CreateXor(Limit, Sign);
  }
  const auto Holds = [&](Value *Bound) {
    return At.CreateICmp(Compare.getUnsignedPredicate(), Bound, Limit);
  };
  Value *OfLeast = Holds(At.CreateAnd(Given, At.CreateNot(Unset)));
  return At.CreateXor(OfLeast, Holds(At.CreateOr(Given, Unset)));
}

Value *UnsetValues::bitsOfMember(Instruction &Step) {
  Value *Whole = bitsOf(Step.getOperand(0)),
        *Other =
            isa<ExtractValueInst>(Step) ? nullptr : bitsOf(Step.getOperand(1));
  IRBuilder<> At(&Step);
  Type *Of = Step.getOperand(0)->getType();
  IntegerType *Result = bitsTypeOf(Step.getType());
  if (auto *Get = dyn_cast<ExtractValueInst>(&Step))
    return At.CreateTrunc(
        At.CreateLShr(Whole, offsetOfMember(Of, Get->getIndices(), Layout)),
        Result);
  if (auto *Put = dyn_cast<InsertValueInst>(&Step)) {
    const uint64_t First = offsetOfMember(Of, Put->getIndices(), Layout);
    Value *Kept = At.CreateAnd(
        Whole,
        ~APInt::getBitsSet(Result->getBitWidth(), First,
                           First + Other->getType()->getIntegerBitWidth()));
    return At.CreateOr(At.CreateShl(At.CreateZExt(Other, Result), First), Kept);
  }
  Type *Lanes =
      FixedVectorType::get(bitsTypeOf(Of->getScalarType()),
                           cast<FixedVectorType>(Of)->getNumElements());
  Instruction *Copy = Step.clone();
  Copy->setOperand(0, At.CreateBitCast(Whole, Lanes));
  if (!isa<ExtractElementInst>(Step))
    Copy->setOperand(1, isa<InsertElementInst>(Step)
                            ? Other
                            : At.CreateBitCast(Other, Lanes));
  Copy->mutateType(Step.getType()->getWithNewType(Lanes->getScalarType()));
  // A lane that is not chosen from either operand is poison.
  return At.CreateBitCast(At.CreateFreeze(At.Insert(Copy)), Result);
}

/// Each lane of the result is computed from the same lane of the operands.
Value *UnsetValues::bitsOfLanes(Instruction &Step) {
  IRBuilder<> At(&Step);
  const unsigned Count =
      cast<FixedVectorType>(Step.getType())->getNumElements();
  const auto LanesOf = [&](Type *Of) {
    return FixedVectorType::get(bitsTypeOf(Of->getScalarType()), Count);
  };
  Value *Unset =
      Constant::getNullValue(FixedVectorType::get(At.getInt1Ty(), Count));
  for (Value *Operand : dataOperandsOf(Step)) {
    const auto *Vector = dyn_cast<FixedVectorType>(Operand->getType());
    if (mayBeUnset(Operand))
      Unset =
          At.CreateOr(Vector && Vector->getNumElements() == Count
                          ? At.CreateIsNotNull(At.CreateBitCast(
                                bitsOf(Operand), LanesOf(Operand->getType())))
                          : At.CreateVectorSplat(
                                Count, At.CreateIsNotNull(tokenOf(Operand))),
                      Unset);
  }
  return At.CreateBitCast(At.CreateSExt(Unset, LanesOf(Step.getType())),
                          bitsTypeOf(Step.getType()));
}

Value *UnsetValues::buildBits(Instruction &Step) {
  IntegerType *Result = bitsTypeOf(Step.getType());
  IRBuilder<> At(&Step);
  if (auto *Phi = dyn_cast<PHINode>(&Step))
    return Phis.emplace_back(OpenPhi{At.CreatePHI(Result, 0), Phi, true}).Own;
  if (auto *Choice = dyn_cast<SelectInst>(&Step))
    return bitsOfChoice(*Choice);
  if (Step.isBitwiseLogicOp())
    return bitsOfLogic(Step);
  if (picksMembers(Step))
    return bitsOfMember(Step);
  if (Step.getType()->isVectorTy() && !isa<FreezeInst, BitCastInst>(Step))
    return bitsOfLanes(Step);
  if (auto *Compare = dyn_cast<ICmpInst>(&Step))
    return bitsOfComparison(*Compare);

  Value *Unset = bitsOf(Step.getOperand(0));
  if (isSum(Step)) {
    Unset = At.CreateOr(Unset, bitsOf(Step.getOperand(1)));
    return At.CreateOr(Unset, At.CreateNeg(Unset));
  }
  if (repeatsByte(Step))
    return At.CreateMul(Unset, Step.getOperand(1));
  if (const unsigned Shift = shiftInProduct(Step))
    return allIf(At, At.CreateShl(Unset, Shift), Result);
  if (!Step.isShift() && !movesBits(Step))
    return At.CreateIntCast(Unset, Result, isa<SExtInst>(Step));
  Instruction *Copy = Step.clone();
  Copy->dropPoisonGeneratingAnnotations();
  Copy->setOperand(0, Unset);
  const unsigned Count = size(dataOperandsOf(Step));
  if (Count == 3)
    Copy->setOperand(1, bitsOf(Step.getOperand(1)));
  if (auto *Call = dyn_cast<CallBase>(Copy))
    Call->setAttributes({});
  Value *Distance = Step.getOperand(Count - 1);
  Value *Moved = At.Insert(Copy);
  if (Count == 1 || isa<ConstantInt>(Distance))
    return Moved;
  Moved = At.CreateFreeze(Moved);
  return At.CreateOr(Moved, allIf(At, tokenOf(Distance), Result));
}

void UnsetValues::finish() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (size_t Next = 0; Next < Phis.size(); ++Next) {
    const auto [Own, Program, HasBits] = Phis[Next];
    for (const Use &Incoming : Program->incoming_values())
      Own->addIncoming(HasBits ? bitsOf(Incoming) : originOf(Incoming),
                       Program->getIncomingBlock(Incoming));
  }
  // A loop's counter keeps the origin of its first value.
  for (bool HasSimplified = true; std::exchange(HasSimplified, false);)
    for (OpenPhi &Each : Phis)
      if (Value *Only = Each.Own ? Each.Own->hasConstantValue() : nullptr) {
        Each.Own->replaceAllUsesWith(
            isa<UndefValue>(Only) ? Constant::getNullValue(Only->getType())
                                  : Only);
        std::exchange(Each.Own, nullptr)->eraseFromParent();
        HasSimplified = true;
      }
}

} // namespace ompxray::pass
