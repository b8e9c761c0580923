// The statements of a function as the user wrote them, each with its parent.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/DenseMap.h>

namespace ompxray::plugin {

/// Calls Visit(Step, Parent) in the order of the source. A directive's child is
/// its statement. Generic lambdas, and operands that never run, are left out.
void walkStatements(
    clang::Stmt &Root,
    llvm::function_ref<void(clang::Stmt &, clang::Stmt *)> Visit);

class StatementTree {
public:
  explicit StatementTree(clang::Stmt &Root);

  /// Null for the root.
  clang::Stmt *parentOf(const clang::Stmt &Step) const {
    return Parents.lookup(&Step);
  }
  /// A statement is within itself.
  bool isWithin(const clang::Stmt &Step, const clang::Stmt &Whole) const;

private:
  llvm::DenseMap<const clang::Stmt *, clang::Stmt *> Parents;
};

} // namespace ompxray::plugin
