#include "UnsetValues.h"

#include "Accesses.h"

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The user's result is the value itself, some of the time.
bool passesOn(const Use &OfValue) {
  const User *By = OfValue.getUser();
  return isa<PHINode, BitCastInst, FreezeInst>(By) ||
         (isa<SelectInst>(By) && OfValue.getOperandNo() != 0 &&
          !By->getOperand(0)->getType()->isVectorTy());
}

/// The optimizer computes both sides of a choice where that is cheap, so such
/// arithmetic is not yet a use.
bool onlyFeedsChoice(const Use &OfValue) {
  const auto *Step = cast<Instruction>(OfValue.getUser());
  for (unsigned Depth = 0; Depth < 4; ++Depth) {
    if (!isa<BinaryOperator, UnaryOperator, CastInst>(Step) ||
        !Step->hasOneUse())
      return false;
    const Use &Next = *Step->use_begin();
    Step = cast<Instruction>(Next.getUser());
    if (isa<SelectInst>(Step))
      return Next.getOperandNo() != 0;
  }
  return false;
}

bool isRealUse(const Use &OfValue) {
  return !passesOn(OfValue) && !isCopy(OfValue) && !onlyFeedsChoice(OfValue);
}

/// Gives a token, with its operands still empty, to all that passes one on.
void spreadTokens(Tokens &Known, Constant *None) {
  for (size_t Index = 0; Index < Known.size(); ++Index) {
    const auto [Carrier, Token] = Known.begin()[Index];
    for (const Use &OfValue : Carrier->uses()) {
      auto *By = cast<Instruction>(OfValue.getUser());
      if (!passesOn(OfValue) || Known.contains(By))
        continue;
      Value *New = Token;
      if (isa<PHINode>(By))
        New = PHINode::Create(None->getType(), 0, "", By->getIterator());
      else if (isa<SelectInst>(By))
        New = SelectInst::Create(By->getOperand(0), None, None, "",
                                 By->getIterator());
      Known.insert({By, New});
    }
  }
}

void connectTokens(const Tokens &Known, Constant *None) {
  const auto TokenOf = [&](Value *Carrier) {
    return Known.contains(Carrier) ? Known.lookup(Carrier) : None;
  };
  for (const auto &[Carrier, Token] : Known)
    if (auto *Phi = dyn_cast<PHINode>(Carrier))
      for (const Use &Incoming : Phi->incoming_values())
        cast<PHINode>(Token)->addIncoming(TokenOf(Incoming),
                                          Phi->getIncomingBlock(Incoming));
    else if (auto *Select = dyn_cast<SelectInst>(Carrier))
      for (const unsigned Side : {1, 2})
        cast<User>(Token)->setOperand(Side, TokenOf(Select->getOperand(Side)));
}

} // namespace

bool isUsedAtOnce(const LoadInst &Load) {
  return any_of(Load.uses(), [&Load](const Use &OfValue) {
    return isRealUse(OfValue) &&
           cast<Instruction>(OfValue.getUser())->getParent() ==
               Load.getParent();
  });
}

void followToUses(Tokens Known, DeviceRuntime &Runtime, SourceTable &Sources) {
  if (Known.empty())
    return;
  Constant *None = Constant::getNullValue(Known.front().second->getType());
  spreadTokens(Known, None);
  connectTokens(Known, None);
  for (const auto &[Carrier, Token] : Known) {
    for (Use *OfValue : to_vector(make_pointer_range(Carrier->uses()))) {
      auto *By = cast<Instruction>(OfValue->getUser());
      IRBuilder<> At(By);
      Value *Size =
          At.getInt64(By->getDataLayout().getTypeStoreSize(Carrier->getType()));
      if (isRealUse(*OfValue))
        Runtime.call(At, "use", At.getVoidTy(),
                     {Token, Size, Sources.placeOf(*By)},
                     DeviceRuntime::Inlined);
      else if (auto *Store = dyn_cast<StoreInst>(By);
               Store && Store->getPointerOperandType() == Token->getType() &&
               !isa<AllocaInst>(baseOf(Store->getPointerOperand())))
        Runtime.call(At, "stored", At.getVoidTy(),
                     {Token, Store->getPointerOperand(), Size},
                     DeviceRuntime::Inlined);
    }
  }
}

} // namespace ompxray::pass
