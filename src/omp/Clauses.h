// Turns map items into the clauses that the directive checks judge.
#pragma once

#include "model/MapItem.h"
#include "omp/RawMapItem.h"

namespace ompxray {

/// Whether the checks can judge it: the table is searched for just its section.
inline bool isCheckable(const RawMapItem &Item) {
  return Item.usesTable() && !Item.hasAny(abi::NonContiguous) &&
         (Item.Section.Begin || Item.hasAny(abi::Present));
}

/// Siblings are the items that Item's parent index refers to.
MapItem mapItemOf(const RawMapItem &Item, std::span<const RawMapItem> Siblings);

} // namespace ompxray
