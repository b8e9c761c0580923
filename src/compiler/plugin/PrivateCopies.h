// Tells the private copies in which a kernel leaves a result from those that
// are its scratch space. The IR shows neither the clause nor the original.
#pragma once

#include "VariableUse.h"

namespace ompxray::plugin {

/// A copy whose values flow nowhere but into itself, or whose elements are
/// written by the index of the loop that is shared among the copies' owners.
struct PrivateResult {
  /// An OMPCapturedExprDecl for a member of *this.
  clang::VarDecl *Original;
  clang::SourceLocation Clause;
  bool IsFirstprivate = false;
  /// The first write to each part.
  llvm::SmallVector<VariableUse, 1> Writes;
  /// Set if the kernel itself goes on to read the original.
  const clang::Expr *Read = nullptr;
};

struct PrivateCopies {
  llvm::SmallVector<PrivateResult, 0> Results;
  /// The scalars that the kernel assigns only in copies which the program asked
  /// for, so that lost-firstprivate-write does not apply.
  llvm::SmallVector<const clang::VarDecl *> RequestedScalars;
};

PrivateCopies privateCopiesOf(const clang::ASTContext &AST,
                              const StatementTree &Tree,
                              clang::OMPExecutableDirective &Kernel);

/// Whether a private or firstprivate clause, written or implied, lists it.
bool privatizes(const clang::OMPExecutableDirective &Directive,
                const clang::VarDecl &Variable);

} // namespace ompxray::plugin
