// Branches around the calls of hooks that would have nothing to do.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

struct Bypass {
  /// A truth value that is computed before First, in the same block.
  tree IsTaken;
  /// The run of statements that is left out.
  gimple *First, *Last;
  /// The names that they define for later code, each with its value otherwise.
  std::vector<std::pair<tree, tree>> Results{};
};

/// Blocks stay whole until makeBypasses, so that a walk of them can go on.
void planBypass(Bypass New);
void makeBypasses();

} // namespace ompxray::plugin
