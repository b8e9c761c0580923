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

/// Empty unless the stored value is computed from the old one.
std::optional<StringRef> updateOf(const StoreInst &Store, const Value *Stored,
                                  unsigned Depth = 3) {
  const auto *Step = dyn_cast<Instruction>(Stored);
  if (!Step || Depth == 0 || isa<LoadInst, PHINode>(Step))
    return std::nullopt;
  for (const Value *Operand : Step->operands())
    if (loadsFrom(Operand, Store))
      return reductionIdentifierOf(*Step);
  for (const Value *Operand : Step->operands())
    if (const auto Inner = updateOf(Store, Operand, Depth - 1))
      return isa<CastInst>(Step) || Inner == reductionIdentifierOf(*Step)
                 ? Inner
                 : "";
  return std::nullopt;
}

} // namespace

std::optional<StringRef> updateOperatorOf(const StoreInst &Store) {
  return updateOf(Store, Store.getValueOperand());
}

} // namespace ompxray::pass
