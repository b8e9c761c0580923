// Follows unset values through a function, from its loads to its stores and
// uses. device/Layout.h describes a token.
//
// Computing with an unset value is legal, and so is storing it. It is used only
// where it decides a branch or an address, or leaves the rebuilt code.
#pragma once

#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {

class Tokens {
public:
  /// Call it for each checked load, before any other function. Its check is to
  /// define the result.
  tree addLoad(tree Loaded);
  /// Adds the code that passes tokens on, and reports those that are used by
  /// branches and by calls.
  void follow(function &Code, bool InKernel);

  /// A constant 0 for a value that is always set.
  tree of(tree Value) const;
  /// Of all that an expression mentions.
  tree within(Inserter &At, tree Expression) const;

private:
  void spread();
  void define(gimple *Step);
  void checkUses(gimple *Step, bool InKernel) const;
  tree ofLogic(Inserter &At, gimple *Step) const;

  std::map<tree, tree> ByValue;
  /// In the order in which they were found, so that the code is reproducible.
  std::vector<tree> Values;
};

/// Reports Token before a statement, unless it is 0.
void checkUse(gimple *Statement, tree Token, bool InKernel);

} // namespace ompxray::plugin
