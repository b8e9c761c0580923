// The keys by which terms name functions, variables and members, and what an
// outline with terms says about those.
#pragma once

#include "CallGraph.h"
#include "Variables.h"

#include <clang/AST/Mangle.h>

#include <set>

namespace ompxray::outline {

class Declarations {
public:
  Declarations(const Spelling &Source, const CallGraph &Calls);

  /// Equal in all units for what they share, and for nothing else.
  std::string keyOf(const NamedDecl &Declared);
  /// As in Term::Kind::Member.
  std::string nameOf(const FieldDecl &Member);
  /// 0 if it is unknown, or not constant.
  std::int64_t sizeOf(QualType Of) const;
  /// VariableOutline::PointeeSize.
  std::int64_t pointeeSizeOf(QualType Of) const;

  /// Those outside functions, in the order of the unit.
  ArrayRef<const VarDecl *> statics() const { return Statics; }
  void describe(const FunctionDecl &Function, const Variables &Names,
                json::Object &Into);
  /// Call it after all terms have been written.
  void describeUnit(json::Object &Into);

  const Spelling &Source;
  const CallGraph &Calls;

private:
  void collect(const DeclContext &Scope);
  json::Object describe(const VarDecl &Variable, unsigned ScopeEnd);

  ASTNameGenerator Mangler;
  std::vector<const VarDecl *> Statics;
  llvm::DenseMap<const Decl *, unsigned> Numbers;
  std::set<std::string> PublicMembers;
};

} // namespace ompxray::outline
