// Turns map items into the clauses that the directive checks judge.
#pragma once

#include "model/Clause.h"
#include "omp/MapItem.h"

namespace ompxray {

/// Whether the checks can judge it: the table is searched for just its section.
inline bool isClause(const MapItem &Item) {
  return Item.usesTable() && !Item.hasAny(abi::NonContiguous) &&
         (Item.Section.Begin || Item.hasAny(abi::Present));
}

/// Siblings are the items that Item's parent index refers to.
Clause clauseOf(const MapItem &Item, std::span<const MapItem> Siblings);

} // namespace ompxray
