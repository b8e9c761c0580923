// Reduces the expressions of one function to terms.
#pragma once

#include "Declarations.h"
#include "TermBuilding.h"

#include <clang/AST/ExprCXX.h>

namespace ompxray::outline {

class TermWriter {
public:
  explicit TermWriter(Declarations &Names) : Names(Names) {}

  /// Statement::Terms of a block, a branch, a loop or a directive.
  json::Array ofStatement(const Stmt &Step);
  json::Array ofInitializers(const CXXConstructorDecl &Constructor);
  /// Of a statement without parts of its own. It may be null.
  Term perform(const Stmt *Step);
  Term declare(const VarDecl &Variable);
  /// The address of a glvalue or of an object; else the value.
  Term evaluate(const Expr *Value);

  /// Evaluates a scalar, whether it is a glvalue or not.
  Term read(const Expr &Value);
  /// As an argument of the program's own function.
  Term pass(const Expr &Argument);
  Term sizeOf(QualType Of);
  Term temporary() {
    return term("Temporary", {}, std::to_string(++Temporaries));
  }
  /// Calls Use(const Term &) with a term for that value which can be evaluated
  /// again and again.
  Term with(Term Value, llvm::function_ref<Term(const Term &)> Use);
  Term call(const FunctionDecl &Callee, TermList Arguments);

  Declarations &Names;

private:
  Term sizeOf(const VarDecl &Variable);
  Term ofKind(const Expr &Value);
  std::optional<Term> asConstant(const Expr &Value);
  Term convert(const CastExpr &Cast);
  Term unary(const UnaryOperator &One);
  Term binary(const BinaryOperator &Both);
  Term combine(StringRef Operator, QualType LeftType, Term Left,
               const Expr &Right);
  Term memberOf(Term Object, const FieldDecl &Member);
  Term call(const CallExpr &Call);
  Term allocate(const CXXNewExpr &New);
  /// Address can be evaluated again and again.
  Term initialize(const Term &Address, QualType Of, const Expr &Given);
  Term initializeEach(const Term &Address, QualType Of,
                      const InitListExpr &List);
  Term construct(const Term &Address, const CXXConstructExpr &Made);
  Term destroy(const Term &Address, QualType Of);
  Term addressOf(const VarDecl &Variable) {
    return term("Variable", {}, Names.keyOf(Variable));
  }
  Term testOf(const ForStmt &For);
  Term itemOf(const Expr &Item);

  unsigned Temporaries = 0, Depth = 0;
};

} // namespace ompxray::outline
