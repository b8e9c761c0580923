// What one mention of a variable does with the variable's own storage.
#pragma once

#include "StatementTree.h"

namespace ompxray::plugin {

/// Bytes of a variable. A Size of 0 stands for all of it.
struct VariablePart {
  std::uint64_t Offset = 0, Size = 0;

  bool overlaps(VariablePart Other) const {
    return !Size || !Other.Size ||
           (Offset < Other.Offset + Other.Size && Other.Offset < Offset + Size);
  }
  bool operator==(const VariablePart &) const = default;
};

struct VariableUse {
  enum class Kind : std::uint8_t {
    Read,
    Write,
    /// A write that reads the old value, such as +=.
    Update,
    /// A callee gets the address, and may read or write there.
    Argument,
    /// The address goes where it is not followed.
    Escape,
  };

  VariableUse(const clang::ASTContext &AST, const StatementTree &Tree,
              const clang::DeclRefExpr &Mention);

  bool writes() const { return Does == Kind::Write || Does == Kind::Update; }

  const clang::DeclRefExpr *Mention;
  Kind Does = Kind::Escape;
  /// The assignment, or the expression that has the value.
  const clang::Expr *By;
  /// As far as members and constant subscripts narrow it.
  VariablePart Part;
  llvm::SmallVector<const clang::Expr *, 2> Subscripts;
};

} // namespace ompxray::plugin
