#include "compiler/pass/unset/StandardChoices.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The mangled name of a call's callee, if that chooses among numbers by `<`
/// and the result has one use; or else empty.
StringRef numberChoiceIn(const Value &Pointer) {
  static const Regex OfNumbers(
      "^_ZSt(3max|3min|5clamp)I[adfhijlmstxy]ERKT_(S2_)+$");
  const auto *Call = dyn_cast<CallBase>(&Pointer);
  const Function *Callee =
      Call && Call->hasOneUse() ? Call->getCalledFunction() : nullptr;
  return Callee && OfNumbers.match(Callee->getName()) ? Callee->getName() : "";
}

/// The letter of its template argument.
char typeIn(StringRef Choice) { return Choice[Choice.find('I') + 1]; }

/// Whether the arguments of Call still hold their values at Load. In between,
/// clang fills the temporaries of an outer choice.
bool keepsArguments(const Instruction &Call, const LoadInst &Load) {
  const Instruction *Step = Call.getNextNode();
  for (; Step && Step != &Load; Step = Step->getNextNode()) {
    const auto *Store = dyn_cast<StoreInst>(Step);
    if (Step->mayWriteToMemory() && numberChoiceIn(*Step).empty() &&
        !(Store &&
          Store->getPointerOperand()->getName().starts_with("ref.tmp")))
      return false;
  }
  return Step != nullptr;
}

/// What Load would find at Pointer. It erases the calls that it replaces.
Value *chosenValue(Value &Pointer, LoadInst &Load) {
  IRBuilder<> At(&Load);
  const StringRef Name = numberChoiceIn(Pointer);
  auto *Call = dyn_cast<CallInst>(&Pointer);
  if (Name.empty() || !keepsArguments(*Call, Load))
    return At.CreateAlignedLoad(Load.getType(), &Pointer, Load.getAlign());
  SmallVector<Value *> Values;
  for (Value *Argument : SmallVector<Value *>(Call->args()))
    Values.push_back(chosenValue(*Argument, Load));
  const auto IfLess = [&](Value *Left, Value *Right, Value *Then, Value *Else) {
    return At.CreateSelect(
        At.CreateCmp(Load.getType()->isFloatingPointTy() ? CmpInst::FCMP_OLT
                     : StringRef("hjmty").contains(typeIn(Name))
                         ? CmpInst::ICMP_ULT
                         : CmpInst::ICMP_SLT,
                     Left, Right),
        Then, Else);
  };
  Value *Chosen = Name.starts_with("_ZSt3min")
                      ? IfLess(Values[1], Values[0], Values[1], Values[0])
                      : IfLess(Values[0], Values[1], Values[1], Values[0]);
  if (Values.size() == 3)
    Chosen = IfLess(Values[2], Chosen, Values[2], Chosen);
  Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
  Call->eraseFromParent();
  return Chosen;
}

/// The program may read the result as another type, through a cast.
bool loadsChosenType(const LoadInst &Load) {
  const StringRef Name = numberChoiceIn(*Load.getPointerOperand());
  if (Name.empty())
    return false;
  Type *Of = Load.getType();
  return (Of->isIntegerTy() || Of->isFloatingPointTy()) &&
         Of->isFloatingPointTy() == StringRef("df").contains(typeIn(Name)) &&
         cast<CallInst>(Load.getPointerOperand())
                 ->getRetDereferenceableBytes() ==
             Load.getDataLayout().getTypeStoreSize(Of);
}

/// A choice among numbers throws nothing.
void straightenCalls(Function &Code) {
  SmallVector<InvokeInst *> Invokes;
  for (BasicBlock &Block : Code)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator());
        Invoke && !numberChoiceIn(*Invoke).empty())
      Invokes.push_back(Invoke);
  for (InvokeInst *Invoke : Invokes) {
    BasicBlock *Next = Invoke->getNormalDest();
    changeToCall(Invoke);
    MergeBlockIntoPredecessor(Next);
  }
}

void replaceChoicesIn(Function &Code) {
  straightenCalls(Code);
  SmallVector<LoadInst *> Loads;
  for (Instruction &Step : instructions(Code))
    if (auto *Load = dyn_cast<LoadInst>(&Step);
        Load && Load->isSimple() && loadsChosenType(*Load))
      Loads.push_back(Load);
  for (LoadInst *Load : Loads) {
    Load->replaceAllUsesWith(chosenValue(*Load->getPointerOperand(), *Load));
    Load->eraseFromParent();
  }
}

} // namespace

void prepareStandardChoices(Module &Unit) {
  MDNode *Empty = MDNode::get(Unit.getContext(), {});
  for (Function &Code : Unit) {
    if (Code.hasOptNone() && !Code.hasFnAttribute(Attribute::StrictFP))
      replaceChoicesIn(Code);
    for (const StringRef Name : {"_ZSt3maxI", "_ZSt3minI", "_ZSt5clampI"})
      if (Code.getName().starts_with(Name))
        for (BasicBlock &Block : Code)
          Block.getTerminator()->setMetadata(LLVMContext::MD_nosanitize, Empty);
  }
}

} // namespace ompxray::pass
