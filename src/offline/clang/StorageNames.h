// Names the memory of a unit's variables, as offline/outline/Storage.h says.
#pragma once

#include "CallGraph.h"

namespace ompxray::outline {

class StorageNames {
public:
  StorageNames(const Spelling &Source, const CallGraph &Calls);

  static std::string of(const ValueDecl &Variable);
  /// Of a pointer or a reference.
  std::string pointeeOf(const VarDecl &Variable) const;
  /// Whether a local pointer or reference never leaves its first array.
  bool keepsItsArray(const VarDecl &Variable) const;
  /// From here on, such a variable is another name for that storage.
  void define(const VarDecl &Variable, std::string Pointee) {
    Pointees[&Variable] = std::move(Pointee);
  }
  /// Local::Bound.
  std::string boundPartOf(const ParmVarDecl &Parameter) const;

  /// UnitOutline::Unshared.
  json::Array unshared() const;

private:
  /// How often the unit may change a pointer, and how.
  struct Changes {
    int All = 0, Steps = 0, Allocations = 0;
  };

  void countChangesIn(const FunctionDecl &Function);
  bool ownsItsArray(const VarDecl &Variable) const;

  const Spelling &Source;
  const CallGraph &Calls;
  llvm::MapVector<const VarDecl *, Changes> ByVariable;
  llvm::DenseMap<const VarDecl *, std::string> Pointees;
};

} // namespace ompxray::outline
