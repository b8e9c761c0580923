#include "UnsetValues.h"

#include "Accesses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// How far a value is from the bytes that were loaded.
enum class Form : uint8_t {
  Copied,
  /// Widened, shifted or masked, as when a struct is put into a register.
  Packed,
  Computed,
};

/// The user's result is the value itself, some of the time.
bool isChoice(const Use &OfValue) {
  return isa<PHINode>(OfValue.getUser()) ||
         (isa<SelectInst>(OfValue.getUser()) && OfValue.getOperandNo() != 0);
}

/// The other operand of such an `and` or `or` can decide the result alone.
bool isLogical(const User &Step) {
  const auto *Both = dyn_cast<BinaryOperator>(&Step);
  return Both &&
         (Both->getOpcode() == Instruction::And ||
          Both->getOpcode() == Instruction::Or) &&
         Both->getType()->isIntegerTy() && !isa<Constant>(Both->getOperand(1));
}

/// The optimizer writes 2 * x + 1 as a shift and an `or`. A member of a struct
/// would be shifted by whole bytes.
bool isScaledSum(const User &Step) {
  using namespace PatternMatch;
  uint64_t Shift = 0;
  return match(&Step,
               m_Or(m_Shl(m_Value(), m_ConstantInt(Shift)), m_ConstantInt())) &&
         Shift % 8 != 0;
}

/// The user puts the value beside others, so that its result is only partly
/// uninitialized. The token ends there.
bool joinsOthers(const Use &OfValue, Form Of) {
  return isa<InsertValueInst, InsertElementInst, ShuffleVectorInst>(
             OfValue.getUser()) ||
         (Of == Form::Packed && !isScaledSum(*OfValue.getUser()) &&
          cast<Instruction>(OfValue.getUser())->getOpcode() == Instruction::Or);
}

/// The form of the user's result; empty if the user does more than compute.
std::optional<Form> formAfter(const Use &OfValue, Form Of) {
  using namespace PatternMatch;
  const auto *By = cast<Instruction>(OfValue.getUser());
  const bool IsFirst = OfValue.getOperandNo() == 0;
  if (isChoice(OfValue) ||
      (IsFirst && (isa<BitCastInst, FreezeInst, TruncInst, ExtractValueInst,
                       ExtractElementInst>(By) ||
                   match(By, m_LShr(m_Value(), m_ConstantInt())) ||
                   (isa<ZExtInst>(By) && OfValue->getType()->isIntegerTy(1)))))
    return Of;
  if (isa<ZExtInst>(By) || match(By, m_Shl(m_Value(), m_ConstantInt())) ||
      match(By, m_And(m_Value(), m_ConstantInt())))
    return std::max(Of, Form::Packed);
  const auto *Call = dyn_cast<IntrinsicInst>(By);
  if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
          GetElementPtrInst>(By) ||
      (Call && Call->doesNotAccessMemory() && !Call->getType()->isVoidTy()))
    return Form::Computed;
  return std::nullopt;
}

/// For a user that has no formAfter.
bool isRealUse(const Use &OfValue, Form Of) {
  if (isa<AssumeInst>(OfValue.getUser()))
    return false;
  return !isCopy(OfValue) || Of == Form::Computed ||
         (Of == Form::Packed && isa<StoreInst>(OfValue.getUser()));
}

/// All that the loads' values flow into. Where several forms meet, the one
/// nearest to a copy counts.
MapVector<Value *, Form> formsFrom(ArrayRef<Value *> Loads) {
  MapVector<Value *, Form> Forms;
  SmallVector<Value *> Pending(Loads);
  for (Value *Load : Loads)
    Forms[Load] = Form::Copied;
  while (!Pending.empty()) {
    Value *Carrier = Pending.pop_back_val();
    for (const Use &OfValue : Carrier->uses()) {
      const auto Next = formAfter(OfValue, Forms[Carrier]);
      if (!Next || joinsOthers(OfValue, Forms[Carrier]))
        continue;
      const auto [Entry, IsNew] = Forms.insert({OfValue.getUser(), *Next});
      if (IsNew || *Next < Entry->second) {
        Entry->second = *Next;
        Pending.push_back(OfValue.getUser());
      }
    }
  }
  return Forms;
}

bool reachesUse(const Value &Carrier, Form Of, const BasicBlock &Home,
                const PostDominatorTree &After, unsigned &StepsLeft) {
  return any_of(Carrier.uses(), [&](const Use &OfValue) {
    const auto *By = cast<Instruction>(OfValue.getUser());
    // A result that the next iteration gets was not computed on speculation.
    if (const auto *Phi = dyn_cast<PHINode>(By))
      return Of == Form::Computed && Phi->getParent() == &Home;
    if (!StepsLeft || isChoice(OfValue) || isLogical(*By) ||
        joinsOthers(OfValue, Of) || !After.dominates(By->getParent(), &Home))
      return false;
    --StepsLeft;
    const auto Next = formAfter(OfValue, Of);
    return Next ? reachesUse(*By, *Next, Home, After, StepsLeft)
                : isRealUse(OfValue, Of);
  });
}

class TokenBuilder {
public:
  explicit TokenBuilder(Tokens &Known)
      : Known(Known),
        None(Constant::getNullValue(Known.front().second->getType())) {}

  Value *tokenOf(Value *Carrier) const {
    return Known.contains(Carrier) ? Known.lookup(Carrier) : None;
  }

  /// Its operands have their tokens, unless it is a phi.
  Value *build(Instruction &Step) const {
    IRBuilder<> At(&Step);
    if (isa<PHINode>(Step))
      return At.CreatePHI(None->getType(), 0);
    if (auto *Choice = dyn_cast<SelectInst>(&Step);
        Choice && Choice->getCondition()->getType()->isIntegerTy()) {
      Value *IfTrue = tokenOf(Choice->getTrueValue()),
            *IfFalse = tokenOf(Choice->getFalseValue());
      return either(At, tokenOf(Choice->getCondition()),
                    IfTrue == IfFalse ? IfTrue
                                      : At.CreateSelect(Choice->getCondition(),
                                                        IfTrue, IfFalse));
    }
    if (isLogical(Step))
      return either(At, unlessOverruled(At, Step, 0),
                    unlessOverruled(At, Step, 1));
    Value *Token = None;
    for (Value *Operand : Step.operands())
      Token = either(At, Token, tokenOf(Operand));
    return Token;
  }

private:
  /// A token for an uninitialized value is greater than any other.
  Value *either(IRBuilder<> &At, Value *Left, Value *Right) const {
    if (Left == None || Right == None || Left == Right)
      return Left == None ? Right : Left;
    return At.CreateBinaryIntrinsic(Intrinsic::umax, Left, Right);
  }

  Value *unlessOverruled(IRBuilder<> &At, Instruction &Logical,
                         unsigned Side) const {
    Value *Token = tokenOf(Logical.getOperand(Side)),
          *Other = Logical.getOperand(1 - Side);
    if (Token == None)
      return None;
    Value *Decides =
        At.CreateICmpEQ(At.CreateFreeze(Other),
                        Logical.getOpcode() == Instruction::And
                            ? Constant::getNullValue(Other->getType())
                            : Constant::getAllOnesValue(Other->getType()));
    return At.CreateSelect(
        At.CreateAnd(Decides, At.CreateIsNotNeg(tokenOf(Other))), None, Token);
  }

  Tokens &Known;
  Constant *None;
};

} // namespace

bool isCertainlyUsed(const LoadInst &Load, const PostDominatorTree &After) {
  unsigned StepsLeft = 64;
  return reachesUse(Load, Form::Copied, *Load.getParent(), After, StepsLeft);
}

bool mayBeUsed(const LoadInst &Load) { return !all_of(Load.uses(), isCopy); }

std::vector<TokenUse> followToUses(Tokens Known) {
  if (Known.empty())
    return {};
  const auto Forms = formsFrom(to_vector(make_first_range(Known)));
  // Before any token is built, since those use the program's values too.
  std::vector<std::pair<Use *, bool>> Ends;
  for (const auto &[Carrier, Of] : Forms)
    for (Use &OfValue : Carrier->uses())
      if (!formAfter(OfValue, Of) && !joinsOthers(OfValue, Of) &&
          (isRealUse(OfValue, Of) || isa<StoreInst>(OfValue.getUser())))
        Ends.emplace_back(&OfValue, !isRealUse(OfValue, Of));

  const TokenBuilder Builder(Known);
  Function *Code = cast<Instruction>(Known.front().first)->getFunction();
  for (BasicBlock *Block : ReversePostOrderTraversal(Code))
    for (Instruction &Step : *Block)
      if (Forms.contains(&Step) && !Known.contains(&Step))
        Known.insert({&Step, Builder.build(Step)});
  for (const auto &[Carrier, Token] : Known)
    if (auto *Phi = dyn_cast<PHINode>(Carrier))
      for (const Use &Incoming : Phi->incoming_values())
        cast<PHINode>(Token)->addIncoming(Builder.tokenOf(Incoming),
                                          Phi->getIncomingBlock(Incoming));

  std::vector<TokenUse> Found;
  Found.reserve(Ends.size());
  for (const auto &[OfValue, IsCopy] : Ends)
    Found.push_back({cast<Instruction>(OfValue->getUser()),
                     Builder.tokenOf(*OfValue), IsCopy});
  return Found;
}

} // namespace ompxray::pass
