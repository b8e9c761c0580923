#include "KernelUses.h"

#include "Elements.h"

#include <clang/AST/OpenMPClause.h>
#include <llvm/ADT/SetVector.h>
#include <map>
#include <set>

namespace ompxray::outline {
namespace {

const Stmt *onlyStatementOf(const Stmt *Block) {
  const auto *Braces = dyn_cast<CompoundStmt>(Block);
  return Braces && Braces->size() == 1 ? Braces->body_front() : Block;
}

/// The arrays whose element i each iteration of a loop `for (...; ...; ++i)`
/// assigns.
std::set<std::string> filledBy(const Stmt &Body) {
  const auto *Loop = dyn_cast<ForStmt>(onlyStatementOf(&Body));
  const auto *Step =
      Loop ? dyn_cast_or_null<UnaryOperator>(Loop->getInc()) : nullptr;
  if (!Step || !Step->isIncrementOp() || anyWithin(*Loop, [](const Stmt &Part) {
        return isa<ContinueStmt, BreakStmt, GotoStmt>(Part);
      }))
    return {};
  std::set<std::string> Filled;
  for (const Stmt *Part : isa<CompoundStmt>(Loop->getBody())
                              ? partsOf(*Loop->getBody())
                              : SmallVector<const Stmt *>{Loop->getBody()})
    if (const auto *Both = dyn_cast<BinaryOperator>(Part);
        Both && Both->getOpcode() == BO_Assign)
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Both->getLHS());
          Element && pathOf(Element->getIdx()) == pathOf(Step->getSubExpr()))
        Filled.insert(pathOf(Element->getBase()));
  return Filled;
}

bool hasPointers(QualType Of) {
  const Type *Element = Of->getBaseElementTypeUnsafe();
  const RecordDecl *Struct = Element->getAsRecordDecl();
  return Element->isPointerType() || Element->isReferenceType() ||
         (Struct && llvm::any_of(Struct->fields(), [](const FieldDecl *Member) {
            return hasPointers(Member->getType());
          }));
}

/// Finds the one operator by which a kernel folds values into a scalar.
class Reduction {
public:
  Reduction(const Spelling &Source, const ValueDecl &Scalar)
      : Source(Source), Scalar(Scalar) {}

  /// Empty if there are several, or if anything else uses the scalar.
  StringRef operatorIn(const Stmt &Body) const {
    std::set<StringRef> Operators;
    for (SmallVector<const Stmt *> Pending{&Body}; !Pending.empty();) {
      const Stmt &Step = *Pending.pop_back_val();
      if (const auto [Operator, Uses] = match(Step); Uses == usesIn(Step))
        Operators.insert(Operator);
      else if (isa<Expr>(Step) && !isa<FullExpr>(Step))
        return {};
      else
        llvm::append_range(Pending, partsOf(Step));
    }
    Operators.erase("");
    return Operators.size() == 1 ? *Operators.begin() : "";
  }

  unsigned usesIn(const Stmt &Whole) const {
    unsigned Count = 0;
    forEachWithin(Whole, [&](const Stmt &Step) {
      Count += isa<DeclRefExpr>(Step) && isScalar(cast<Expr>(&Step));
    });
    return Count;
  }

private:
  bool isScalar(const Expr *Value) const { return rootOf(Value) == &Scalar; }

  static StringRef identifierOf(BinaryOperatorKind Operator) {
    if (Operator == BO_Sub)
      return "+";
    return llvm::is_contained(
               {BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor, BO_LAnd, BO_LOr},
               Operator)
               ? BinaryOperator::getOpcodeStr(Operator)
               : "";
  }

  /// For a scalar that takes the value Taken if Test holds.
  StringRef extremeOf(const Expr &Test, const Expr &Taken, bool IfTrue) const {
    const auto *Both = dyn_cast<BinaryOperator>(Test.IgnoreParenImpCasts());
    if (!Both || !Both->isRelationalOp())
      return {};
    const bool IsLeft = isScalar(Both->getLHS());
    const Expr *Other = IsLeft ? Both->getRHS() : Both->getLHS();
    const std::string Text = Source.textOf(*Other->IgnoreParenImpCasts());
    if (!(IsLeft || isScalar(Both->getRHS())) || Text.empty() ||
        Text != Source.textOf(*Taken.IgnoreParenImpCasts()))
      return {};
    const bool IsLess =
        Both->getOpcode() == BO_LT || Both->getOpcode() == BO_LE;
    return (IsLess == IsLeft) == IfTrue ? "max" : "min";
  }

  /// Of the value in `scalar = Value`, and how often that names the scalar.
  std::pair<StringRef, unsigned> matchValue(const Expr &Value) const {
    const Expr *Bare = Value.IgnoreParenImpCasts();
    if (const auto *Both = dyn_cast<BinaryOperator>(Bare)) {
      const StringRef Operator = identifierOf(Both->getOpcode());
      if (isScalar(Both->getLHS()) ||
          matchValue(*Both->getLHS()).first == Operator ||
          (isScalar(Both->getRHS()) && Both->getOpcode() != BO_Sub))
        return {Operator, 1};
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare)) {
      const bool IfTrue = isScalar(Choice->getFalseExpr());
      if (IfTrue || isScalar(Choice->getTrueExpr()))
        return {extremeOf(
                    *Choice->getCond(),
                    *(IfTrue ? Choice->getTrueExpr() : Choice->getFalseExpr()),
                    IfTrue),
                2};
    } else if (const auto *Call = dyn_cast<CallExpr>(Bare);
               Call && Call->getNumArgs() == 2 && Call->getDirectCallee() &&
               (isScalar(Call->getArg(0)) || isScalar(Call->getArg(1)))) {
      const FunctionDecl &Callee = *Call->getDirectCallee();
      for (const StringRef Extreme : {"max", "min"})
        if ((Callee.isInStdNamespace() || Callee.getBuiltinID()) &&
            StringRef(Callee.getNameAsString()).trim("fl") == Extreme)
          return {Extreme, 1};
    }
    return {};
  }

  /// The operator of one statement, and how often its form names the scalar.
  std::pair<StringRef, unsigned> match(const Stmt &Step) const {
    std::pair<StringRef, unsigned> Found;
    const auto *Branch = dyn_cast<IfStmt>(&Step);
    const Stmt &Change = Branch && !Branch->getElse()
                             ? *onlyStatementOf(Branch->getThen())
                             : Step;
    const auto *Both = dyn_cast<BinaryOperator>(&Change);
    if (!targetOf(Change) || !isScalar(targetOf(Change)))
      return Found;
    if (Branch && Both && Both->getOpcode() == BO_Assign)
      Found = {extremeOf(*Branch->getCond(), *Both->getRHS(), true), 1};
    else if (!Branch && !Both)
      Found.first = "+";
    else if (!Branch && Both->getOpcode() == BO_Assign)
      Found = matchValue(*Both->getRHS());
    else if (!Branch)
      Found.first = identifierOf(
          BinaryOperator::getOpForCompoundAssignment(Both->getOpcode()));
    return {Found.first, Found.first.empty() ? 0 : Found.second + 1};
  }

  const Spelling &Source;
  const ValueDecl &Scalar;
};

/// Whether a nested construct has threads that assign the scalar, and no
/// reduction of its own.
bool isSharedInside(const Stmt &Body, const Reduction &Uses) {
  return anyWithin(Body, [&](const Stmt &Step) {
    const auto *Nested = dyn_cast<OMPExecutableDirective>(&Step);
    if (!Nested || !Uses.usesIn(Step) ||
        !(isOpenMPParallelDirective(Nested->getDirectiveKind()) ||
          isOpenMPTeamsDirective(Nested->getDirectiveKind()) ||
          isOpenMPSimdDirective(Nested->getDirectiveKind())))
      return false;
    for (const auto *Clause : Nested->getClausesOfKind<OMPReductionClause>())
      for (const Stmt *Item : Clause->children())
        if (Uses.usesIn(*Item))
          return false;
    return true;
  });
}

} // namespace

json::Array arraysOf(const Spelling &Source,
                     const OMPExecutableDirective &Kernel,
                     const KernelLoops &Loops) {
  const Stmt &Body = *Kernel.getRawStmt();
  std::map<std::string, QualType> Types;
  std::map<std::string, unsigned> LoopsInSubscript;
  std::set<std::string> Assigned;
  forEachWithin(Body, [&](const Stmt &Step) {
    if (const auto *Value = dyn_cast<Expr>(&Step);
        isa<DeclRefExpr, MemberExpr>(Step) && rootOf(Value) &&
        Source.elementSizeOf(Value->getType()))
      Types[pathOf(Value)] = Value->getType();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Step)) {
      unsigned &Most = LoopsInSubscript[pathOf(Element->getBase())];
      Most = std::max(Most, Loops.countIn(*Element->getIdx()));
    }
    Assigned.merge(arraysAssignedBy(Step, 1));
  });
  const std::set<std::string> Filled = filledBy(Body);
  json::Array Found;
  for (const auto &[Name, Of] : Types) {
    const ArrayType *Array = Source.AST.getAsArrayType(Of);
    const QualType Element =
        Array ? Array->getElementType() : Of->getPointeeType();
    Found.push_back(
        json::Object{{"Name", Name},
                     {"Element", Element.getUnqualifiedType().getAsString(
                                     Source.AST.getPrintingPolicy())},
                     {"ElementSize", Source.elementSizeOf(Of)},
                     {"HasPointers", hasPointers(Element)},
                     {"IsConstant", Element.isConstQualified()},
                     {"IsAssigned", Assigned.count(Name) != 0},
                     {"IsFilled", Filled.count(Name) != 0},
                     {"LoopsInSubscript", LoopsInSubscript[Name]}});
  }
  return Found;
}

json::Array scalarsOf(const Spelling &Source,
                      const OMPExecutableDirective &Kernel) {
  const Stmt &Body = *Kernel.getRawStmt();
  llvm::SetVector<const ValueDecl *> Assigned;
  forEachWithin(Body, [&](const Stmt &Step) {
    const auto *Name =
        targetOf(Step) ? dyn_cast<DeclRefExpr>(targetOf(Step)->IgnoreParens())
                       : nullptr;
    if (Name && Name->getType()->isArithmeticType() &&
        Name->refersToEnclosingVariableOrCapture())
      Assigned.insert(Name->getDecl());
  });
  json::Array Found;
  for (const ValueDecl *Scalar : Assigned) {
    const Reduction Uses(Source, *Scalar);
    Found.push_back(
        json::Object{{"Name", Scalar->getNameAsString()},
                     {"Operator", Uses.operatorIn(Body)},
                     {"IsSharedInside", isSharedInside(Body, Uses)}});
  }
  return Found;
}

} // namespace ompxray::outline
