// The functions of a unit, which of them an outline needs, and who calls them.
#pragma once

#include "Expressions.h"

#include <llvm/ADT/SetVector.h>

namespace ompxray::outline {

/// Whether the function's statements stand in its file at the lines that
/// findings give. Not so after a #line, or if a macro or the compiler makes it.
bool isWrittenOut(const SourceManager &Files, const FunctionDecl &Function);

class CallGraph {
public:
  CallGraph(const ASTContext &AST, bool OutlinesAll);

  /// The definitions outside system headers that are in no header, offload,
  /// set a pointer of others, or are called by one that does. One instance
  /// stands for all of a template. With OutlinesAll, every definition and every
  /// instance is there.
  ArrayRef<const FunctionDecl *> outlined() const { return Outlined; }
  /// In outlined(); empty if it is not there, or another instance is.
  std::optional<unsigned> indexOf(const FunctionDecl &Function) const;

  bool isSystems(const Decl &Declared) const;
  /// Whether a function of the system can run the program's own code.
  bool callsBack(const FunctionDecl &Function) const;
  /// Whether it has main, and calls nothing of the program's that it lacks.
  bool isWholeProgram() const { return HasMain && !CallsOtherUnits; }
  /// Whether other units, pointers or the system's templates can call it.
  bool hasOtherCallers(const FunctionDecl &Function) const;
  /// Whether it comes from a template, and several places call that.
  bool isSharedTemplate(const FunctionDecl &Function) const;

  /// The definition that a call or a construction runs, if the unit has it.
  static const FunctionDecl *calleeOf(const Stmt &Step);

private:
  using Functions = llvm::SetVector<const FunctionDecl *>;

  void collect(const Decl &Declared);
  void add(const FunctionDecl &Function);
  void addCalls(const FunctionDecl &Function);
  /// Adds all that call one of them.
  void addCallers(Functions &Into);
  void chooseOutlined();

  const ASTContext &AST;
  const bool OutlinesAll;
  Functions Own, Reached, Offloading, ReachingOwn;
  llvm::DenseMap<const FunctionDecl *, Functions> Callers, Callees;
  /// By the place of the callee, which its instantiations share.
  llvm::DenseMap<SourceLocation, llvm::DenseSet<SourceLocation>> CallSites;
  /// How often it is named, less how often it is called.
  llvm::DenseMap<const Decl *, int> AddressesTaken;
  std::vector<const FunctionDecl *> Outlined;
  llvm::DenseMap<const FunctionDecl *, unsigned> Indices;
  bool HasMain = false, CallsOtherUnits = false;
};

} // namespace ompxray::outline
