#include "KernelLoops.h"

namespace ompxray::outline {
namespace {

const ValueDecl *variableIn(const Expr *Name) {
  return Name && isa<DeclRefExpr>(Name->IgnoreParenImpCasts()) ? rootOf(Name)
                                                               : nullptr;
}

/// The variable that a loop's first part sets to 0, or null.
const ValueDecl *zeroedBy(const Stmt *Start) {
  const ValueDecl *Counter = nullptr;
  const Expr *Value = nullptr;
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Start);
      Declaration && Declaration->isSingleDecl()) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration->getSingleDecl());
    Counter = Variable;
    Value = Variable ? Variable->getInit() : nullptr;
  } else if (const auto *Both = dyn_cast_or_null<BinaryOperator>(Start);
             Both && Both->getOpcode() == BO_Assign) {
    Counter = variableIn(Both->getLHS());
    Value = Both->getRHS();
  }
  const auto *Number =
      Value ? dyn_cast<IntegerLiteral>(Value->IgnoreParenImpCasts()) : nullptr;
  return Number && Number->getValue().isZero() ? Counter : nullptr;
}

/// The n of `for (i = 0; i < n; ++i)`; null for a loop of another form.
const Expr *boundOf(const ForStmt &Loop) {
  const ValueDecl *Counter = zeroedBy(Loop.getInit());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop.getCond());
  const auto *Step = dyn_cast_or_null<UnaryOperator>(Loop.getInc());
  return Counter && Test && Test->getOpcode() == BO_LT &&
                 variableIn(Test->getLHS()) == Counter && Step &&
                 Step->isIncrementOp() &&
                 variableIn(Step->getSubExpr()) == Counter
             ? Test->getRHS()
             : nullptr;
}

} // namespace

KernelLoops::KernelLoops(const Spelling &Source,
                         const OMPExecutableDirective &Kernel) {
  for (const Stmt *Step = &Kernel; Step;) {
    if (const auto *Loop = dyn_cast<ForStmt>(Step)) {
      const Expr *Bound = boundOf(*Loop);
      if (!Bound || Source.textOf(*Bound).empty())
        return;
      Counters.push_back(zeroedBy(Loop->getInit()));
      Bounds.push_back(Bound);
      Loops.push_back(json::Object{{"Bound", Source.textOf(*Bound)},
                                   {"BoundAsFactor", Source.factorOf(*Bound)}});
      Step = Loop->getBody();
      continue;
    }
    if (const auto *Shared = dyn_cast<OMPLoopDirective>(Step);
        Shared && Counters.empty())
      InTripCount = Shared->getLoopsNumber();
    const auto Parts = partsOf(*Step);
    Step = isa<CompoundStmt, OMPExecutableDirective>(Step) && !Parts.empty()
               ? Parts[0]
               : nullptr;
  }
}

bool KernelLoops::sweeps(const Expr &Subscript, unsigned Count) const {
  if (Count <= 1)
    return Count && variableIn(&Subscript) == Counters[0];
  // The operand that stands beside the one for which Test holds, or null.
  const auto Beside = [](const Expr *Whole, BinaryOperatorKind Operator,
                         auto Test) -> const Expr * {
    const auto *Both =
        Whole ? dyn_cast<BinaryOperator>(Whole->IgnoreParenImpCasts())
              : nullptr;
    if (!Both || Both->getOpcode() != Operator)
      return nullptr;
    return Test(Both->getRHS())   ? Both->getLHS()
           : Test(Both->getLHS()) ? Both->getRHS()
                                  : nullptr;
  };
  const std::string Bound = pathOf(Bounds[Count - 1]);
  const Expr *Row = Beside(&Subscript, BO_Add, [&](const Expr *Part) {
    return variableIn(Part) == Counters[Count - 1];
  });
  const Expr *Outer = Beside(Row, BO_Mul, [&](const Expr *Part) {
    return !Bound.empty() && pathOf(Part) == Bound;
  });
  return Outer && sweeps(*Outer, Count - 1);
}

unsigned KernelLoops::countIn(const Expr &Subscript) const {
  return llvm::find_if_not(
             Counters,
             [&](const ValueDecl *Counter) {
               return anyWithin(Subscript, [Counter](const Stmt &Part) {
                 return variableIn(dyn_cast<Expr>(&Part)) == Counter;
               });
             }) -
         Counters.begin();
}

} // namespace ompxray::outline
