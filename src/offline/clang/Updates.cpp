#include "Updates.h"

namespace ompxray::outline {
namespace {

StringRef identifierOf(BinaryOperatorKind Operator) {
  if (Operator == BO_Sub)
    return "+";
  return llvm::is_contained(
             {BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor, BO_LAnd, BO_LOr}, Operator)
             ? BinaryOperator::getOpcodeStr(Operator)
             : "";
}

/// The forms of `Target = Value`.
class AssignmentMatcher {
public:
  AssignmentMatcher(const Spelling &Source, const Expr &Target)
      : Source(Source), Target(Target) {}

  /// For a target that takes the value Taken if Test is IfTrue.
  StringRef extremeOf(const Expr &Test, const Expr &Taken, bool IfTrue) const {
    const auto *Both = dyn_cast<BinaryOperator>(Test.IgnoreParenImpCasts());
    if (!Both || !Both->isRelationalOp())
      return {};
    const bool IsLeft = isTarget(Both->getLHS());
    if (!(IsLeft || isTarget(Both->getRHS())) ||
        !areSame(IsLeft ? Both->getRHS() : Both->getLHS(), &Taken))
      return {};
    const bool IsLess =
        Both->getOpcode() == BO_LT || Both->getOpcode() == BO_LE;
    return (IsLess == IsLeft) == IfTrue ? "max" : "min";
  }

  Update match(const Expr &Value) const {
    const Expr *Bare = Value.IgnoreParenImpCasts();
    if (const auto *Both = dyn_cast<BinaryOperator>(Bare)) {
      const StringRef Operator = identifierOf(Both->getOpcode());
      if (isTarget(Both->getLHS()) ||
          (isTarget(Both->getRHS()) && Both->getOpcode() != BO_Sub))
        return {&Target, Operator, 2, Both->isLogicalOp() ? "" : "atomic"};
      if (!Operator.empty() && match(*Both->getLHS()).Operator == Operator)
        return {&Target, Operator, 2};
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare)) {
      const bool IfTrue = isTarget(Choice->getFalseExpr());
      if (IfTrue || isTarget(Choice->getTrueExpr()))
        return {&Target,
                extremeOf(
                    *Choice->getCond(),
                    *(IfTrue ? Choice->getTrueExpr() : Choice->getFalseExpr()),
                    IfTrue),
                3};
    } else if (const auto *Call = dyn_cast<CallExpr>(Bare);
               Call && Call->getNumArgs() == 2 && Call->getDirectCallee() &&
               (isTarget(Call->getArg(0)) || isTarget(Call->getArg(1)))) {
      const FunctionDecl &Callee = *Call->getDirectCallee();
      for (const StringRef Extreme : {"max", "min"})
        if ((Callee.isInStdNamespace() || Callee.getBuiltinID()) &&
            nameOfCallee(*Call).trim("fl") == Extreme)
          return {&Target, Extreme, 2};
    }
    return {};
  }

private:
  bool areSame(const Expr *Left, const Expr *Right) const {
    llvm::FoldingSetNodeID First, Second;
    Left->IgnoreParenImpCasts()->Profile(First, Source.AST, true);
    Right->IgnoreParenImpCasts()->Profile(Second, Source.AST, true);
    return First == Second;
  }
  bool isTarget(const Expr *Value) const { return areSame(Value, &Target); }

  const Spelling &Source;
  const Expr &Target;
};

const Stmt &withoutWrappers(const Stmt &Step) {
  if (const auto *Braces = dyn_cast<CompoundStmt>(&Step);
      Braces && Braces->size() == 1)
    return withoutWrappers(*Braces->body_front());
  const auto *Value = dyn_cast<Expr>(&Step);
  return Value ? *Value->IgnoreParenImpCasts() : Step;
}

} // namespace

Update updateIn(const Spelling &Source, const Stmt &Step) {
  const auto *Branch = dyn_cast<IfStmt>(&Step);
  if (Branch ? Branch->getElse() || Branch->getInit() : !isa<Expr>(Step))
    return {};
  const Stmt &Change = withoutWrappers(Branch ? *Branch->getThen() : Step);
  const Expr *Target = targetOf(Change);
  if (!Target || !Target->getType()->isArithmeticType())
    return {};
  const auto *Both = dyn_cast<BinaryOperator>(&Change);
  const bool IsPlain = Both && Both->getOpcode() == BO_Assign;
  // Partial results that are cut to an integer do not add up.
  const bool IsCut =
      Both && Target->getType()->isIntegerType() &&
      Both->getRHS()->IgnoreParenImpCasts()->getType()->isFloatingType();
  if (IsCut)
    return {};
  const AssignmentMatcher Forms(Source, *Target);
  if (Branch) {
    const StringRef Extreme =
        IsPlain ? Forms.extremeOf(*Branch->getCond(), *Both->getRHS(), true)
                : "";
    return {Extreme.empty() ? nullptr : Target, Extreme, 2};
  }
  if (!IsPlain)
    return {Target,
            Both ? identifierOf(BinaryOperator::getOpForCompoundAssignment(
                       Both->getOpcode()))
                 : "+",
            1, "atomic"};
  if (const Update Inner = updateIn(Source, *Both->getRHS());
      Inner.Atomic == "atomic")
    return {Inner.Target, "", Inner.Mentions, "atomic capture"};
  return Forms.match(*Both->getRHS());
}

} // namespace ompxray::outline
