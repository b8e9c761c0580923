// The functions of a unit, and which of them offload.
#pragma once

#include "Expressions.h"

#include <llvm/ADT/SetVector.h>

namespace ompxray::outline {

class CallGraph {
public:
  explicit CallGraph(const ASTContext &AST);

  /// Definitions outside system headers, with lambdas and instantiations.
  ArrayRef<const FunctionDecl *> ownFunctions() const {
    return Own.getArrayRef();
  }
  /// Whether it holds a target directive, or leads to one in this unit.
  bool offloads(const Stmt &Whole) const;
  /// Whether it calls code that the unit lacks, and that is not the system's.
  bool callsUnknownCode(const Stmt &Whole) const;
  /// Whether it comes from a template, and several places call that.
  bool isSharedTemplate(const FunctionDecl &Function) const;

  /// The definition that a call or a construction runs, if the unit has it.
  static const FunctionDecl *calleeOf(const Stmt &Step);

private:
  void collect(const Decl &Declared);
  void add(const FunctionDecl &Function);
  bool isSystems(const Decl &Declared) const;

  const ASTContext &AST;
  llvm::SetVector<const FunctionDecl *> Own, Reached, Offloading;
  /// By the place of the callee, which its instantiations share.
  llvm::DenseMap<SourceLocation, llvm::DenseSet<SourceLocation>> CallSites;
};

} // namespace ompxray::outline
