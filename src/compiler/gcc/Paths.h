// Names what a clause maps. GCC has split its expression into temporaries by
// the time that it has added the implicit clauses.
#pragma once

#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

/// A path is a list item with empty subscripts in C, as in "s.rows[][]", and
/// with none in Fortran, as in "s%rows".
class PathFinder {
public:
  /// Call it for a function's statements, in their order.
  void note(const gimple *Statement);
  /// Empty if it is nothing that the program names.
  std::string pathOf(tree Object, int Depth = 0) const;
  std::string pointeeOf(tree Pointer, int Depth = 0) const;

private:
  std::string memberOf(tree Reference, int Depth) const;
  /// Null unless Temporary has been assigned.
  tree valueOf(tree Temporary) const;

  /// By the variable, and for a member also by that.
  std::map<std::pair<tree, tree>, tree> Values;
};

/// Without the subscripts at its end.
std::string bareNameOf(std::string Path);

} // namespace ompxray::plugin
