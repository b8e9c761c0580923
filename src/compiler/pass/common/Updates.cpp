#include "compiler/pass/common/Updates.h"

#include <llvm/IR/IntrinsicInst.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

bool loadsFrom(const Value *Operand, const StoreInst &Store) {
  while (const auto *Cast = dyn_cast<CastInst>(Operand))
    Operand = Cast->getOperand(0);
  const auto *Load = dyn_cast<LoadInst>(Operand);
  return Load && Load->getPointerOperand() == Store.getPointerOperand();
}

StringRef reductionIdentifierOf(const Instruction &Step) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&Step)) {
    const StringRef Name = Call->getCalledFunction()->getName();
    if (Name.contains("max") || Name.contains("min"))
      return Name.contains("max") ? "max" : "min";
    return Call->getIntrinsicID() == Intrinsic::fmuladd ? "+" : "";
  }
  switch (Step.getOpcode()) {
  case Instruction::Add:
  case Instruction::FAdd:
  case Instruction::Sub:
  case Instruction::FSub:
    return "+";
  case Instruction::Mul:
  case Instruction::FMul:
  case Instruction::Shl:
    return "*";
  case Instruction::And:
    return "&";
  case Instruction::Or:
    return "|";
  case Instruction::Xor:
    return "^";
  default:
    return "";
  }
}

/// The identifier of Step, if Operand is one that it accumulates: the addend of
/// a multiply-add, or the left side of a subtraction or a shift.
StringRef identifierThrough(const Instruction &Step, const Use &Operand) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  const bool Accumulates =
      Call ? Call->getIntrinsicID() != Intrinsic::fmuladd ||
                 Operand.getOperandNo() == 2
           : Step.isCommutative() || Operand.getOperandNo() == 0;
  return Accumulates ? reductionIdentifierOf(Step) : "";
}

/// flang's max and min compare their two operands, and select one.
StringRef extremeOf(const StoreInst &Store) {
  const auto *Choice = dyn_cast<SelectInst>(Store.getValueOperand());
  const auto *Test =
      Choice ? dyn_cast<CmpInst>(Choice->getCondition()) : nullptr;
  if (!Test || Test->isEquality() ||
      Test->getOperand(0) != Choice->getTrueValue() ||
      Test->getOperand(1) != Choice->getFalseValue() ||
      loadsFrom(Test->getOperand(0), Store) ==
          loadsFrom(Test->getOperand(1), Store))
    return "";
  return CmpInst::getPredicateName(Test->getPredicate()).contains('g') ? "max"
                                                                       : "min";
}

/// Empty unless the stored value is computed from the old one.
std::optional<StringRef> updateOf(const StoreInst &Store, const Value *Stored,
                                  unsigned Depth = 3) {
  const auto *Step = dyn_cast<Instruction>(Stored);
  if (!Step || Depth == 0 || isa<LoadInst, PHINode>(Step))
    return std::nullopt;
  std::optional<StringRef> Found;
  for (const Use &Operand : Step->operands()) {
    const StringRef Own = identifierThrough(*Step, Operand);
    const auto Inner = loadsFrom(Operand, Store) && !isa<CastInst>(Step)
                           ? Own
                           : updateOf(Store, Operand, Depth - 1);
    // A second use of the old value makes it no reduction.
    if (Inner)
      Found = !Found && (isa<CastInst>(Step) || Inner == Own) ? *Inner : "";
  }
  return Found;
}

} // namespace

std::optional<StringRef> updateOperatorOf(const StoreInst &Store) {
  const StringRef Extreme = extremeOf(Store);
  return Extreme.empty() ? updateOf(Store, Store.getValueOperand()) : Extreme;
}

StringRef reductionOperatorOf(const StoreInst &Store) {
  const StringRef Operator = updateOperatorOf(Store).value_or("");
  int LoadsLessUpdates = 0;
  for (const User *By : Store.getPointerOperand()->users()) {
    const auto *Other = dyn_cast<StoreInst>(By);
    if (Other && isa<Argument>(Other->getValueOperand()))
      continue;
    if (Other ? updateOperatorOf(*Other) != Operator : !isa<LoadInst>(By))
      return "";
    LoadsLessUpdates += Other ? -1 : 1;
  }
  return LoadsLessUpdates == 0 ? Operator : "";
}

} // namespace ompxray::pass
