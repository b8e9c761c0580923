// GCC's headers, in the order that they need. They poison names that the
// standard library uses, so that comes first.
#pragma once

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <regex.h>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <basic-block.h>
#include <function.h>
#include <gimple.h>
#include <stringpool.h>
#include <attribs.h>
#include <ssa.h>
#include <cfganal.h>
#include <cfghooks.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <context.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <gomp-constants.h>
#include <langhooks.h>
#include <stor-layout.h>
#include <tree-cfg.h>
#include <tree-into-ssa.h>
#include <tree-iterator.h>
#include <tree-pass.h>
// clang-format on

// The plugin headers lack these.
extern vec<tree, va_gc> *offload_vars; // NOLINT(readability-identifier-naming)

namespace ompxray::plugin {

inline bool isFortran() { return lang_GNU_Fortran(); }

/// Empty if it has none.
inline std::string nameOfDeclaration(tree Declared) {
  return DECL_NAME(Declared) ? IDENTIFIER_POINTER(DECL_NAME(Declared)) : "";
}

inline bool hasAttribute(tree Declared, const char *Name) {
  return lookup_attribute(Name, DECL_ATTRIBUTES(Declared)) != nullptr;
}

/// The first of a chain with that code, or null.
inline tree findClause(tree Clauses, omp_clause_code Code) {
  while (Clauses && OMP_CLAUSE_CODE(Clauses) != Code)
    Clauses = OMP_CLAUSE_CHAIN(Clauses);
  return Clauses;
}

/// gfortran's descriptor of an array.
inline bool isDescriptor(tree Type) {
  tree First = isFortran() && TREE_CODE(Type) == RECORD_TYPE ? TYPE_FIELDS(Type)
                                                             : nullptr;
  return First && DECL_CHAIN(First) && POINTER_TYPE_P(TREE_TYPE(First)) &&
         nameOfDeclaration(First) == "data" &&
         nameOfDeclaration(DECL_CHAIN(First)) == "offset";
}

/// The record of the variables that a procedure shares with those that it
/// contains, or their pointer to it.
inline bool isHostAssociation(tree Object) {
  return DECL_P(Object) && DECL_ARTIFICIAL(Object) &&
         (nameOfDeclaration(Object).starts_with("FRAME.") ||
          nameOfDeclaration(Object).starts_with("CHAIN."));
}

inline bool isNumber(tree Type) {
  return INTEGRAL_TYPE_P(Type) || SCALAR_FLOAT_TYPE_P(Type) ||
         TREE_CODE(Type) == COMPLEX_TYPE;
}

/// Calls Visit(tree &) for each node, which returns whether to enter it.
inline void forEachNode(tree &Root, std::function<bool(tree &)> Visit) {
  walk_tree_without_duplicates(
      &Root,
      [](tree *Node, int *Enters, void *Own) -> tree {
        *Enters = (*static_cast<decltype(Visit) *>(Own))(*Node);
        return nullptr;
      },
      &Visit);
}

/// Calls Visit(gimple_stmt_iterator &) for each statement of a body that has no
/// flow graph yet. It returns whether to enter the statement.
inline void
forEachStatement(gimple_seq *Body,
                 std::function<bool(gimple_stmt_iterator &)> Visit) {
  walk_stmt_info Walk{};
  Walk.info = &Visit;
  walk_gimple_seq_mod(
      Body,
      [](gimple_stmt_iterator *At, bool *IsDone, walk_stmt_info *Own) -> tree {
        *IsDone = !(*static_cast<decltype(Visit) *>(Own->info))(*At);
        return nullptr;
      },
      nullptr, &Walk);
}

} // namespace ompxray::plugin
