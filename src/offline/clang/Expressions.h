// Reads clang's statements as the user wrote them.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace ompxray::outline {

using namespace clang;
namespace json = llvm::json;

/// Offsets count bytes of a file. A macro stands where it is used.
class Spelling {
public:
  explicit Spelling(const ASTContext &AST) : AST(AST) {}

  unsigned offsetOf(SourceLocation At) const;
  unsigned beginOf(const Stmt &Whole) const {
    return offsetOf(Whole.getBeginLoc());
  }
  /// Past its last token, which may be the one before its semicolon. A
  /// directive includes its statement.
  unsigned endOf(const Stmt &Whole) const;
  json::Array spanOf(const Stmt &Whole) const {
    return json::Array{beginOf(Whole), endOf(Whole)};
  }
  /// On one line; empty if it is part of a macro, or has a comment.
  std::string textOf(const Expr &Value) const;
  /// The same, in brackets unless it can be a factor as it is.
  std::string factorOf(const Expr &Value) const;
  /// Of what a pointer or an array leads to; 0 if that is unknown.
  std::uint64_t elementSizeOf(QualType Indexed) const;

  const ASTContext &AST;
};

/// "n", "grid.rows" or "mesh->cells", without any `this`; empty for anything
/// but a variable and its members.
std::string pathOf(const Expr *Value);
/// The variable, or the member of *this, that a path starts with.
const ValueDecl *rootOf(const Expr *Value);
/// The operand of a conversion that only reads it; null for anything else.
const Expr *readOperandOf(const Stmt &Step);

/// What an assignment or an increment changes, or null.
const Expr *targetOf(const Stmt &Step);
/// Empty for an operator, and for a call through a pointer.
StringRef nameOfCallee(const CallExpr &Call);

/// A target construct, a target data directive, or what may stand in for one of
/// OpenACC.
bool mayOffload(const Stmt &Step);
bool isKernel(const Stmt &Step);
bool isLoop(const Stmt &Step);

/// Without what clang adds around a directive's statement, and without the
/// operand of sizeof.
llvm::SmallVector<const Stmt *> partsOf(const Stmt &Whole);

/// Whether Test holds for Whole or anything inside it.
bool anyWithin(const Stmt &Whole, llvm::function_ref<bool(const Stmt &)> Test);
void forEachWithin(const Stmt &Whole,
                   llvm::function_ref<void(const Stmt &)> Visit);

} // namespace ompxray::outline
