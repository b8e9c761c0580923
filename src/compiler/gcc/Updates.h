// Finds the statements that compute an object's new value from its old one.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// The reduction identifier of an operation that accumulates its operand number
/// Index; empty if there is none.
std::string reductionIdentifierOf(tree_code Operation, unsigned Index);

/// For variables, in a body that is not in SSA form.
class ScalarUpdates {
public:
  /// Call it for each statement in order. For one that updates a variable, it
  /// returns the reduction identifier, which may be empty.
  std::optional<std::string> take(const gimple *Statement);

private:
  /// For each temporary, the variables that it is computed from, and how.
  std::map<tree, std::map<tree, std::optional<std::string>>> Sources;
};

struct Update {
  gimple *Load;
  std::string Operator;
  /// The program also uses the old value, or the new one.
  bool Captures;
};
/// For a store, in SSA form.
std::optional<Update> updateBy(gimple *Store);

} // namespace ompxray::plugin
