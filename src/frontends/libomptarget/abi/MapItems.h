// Turns libomptarget's map items into those that the checks read.
#pragma once

#include "frontends/libomptarget/abi/RawMapItem.h"
#include "model/MapItem.h"

namespace ompxray {

/// Whether the checks can use it: the table is searched for just its section.
inline bool isCheckable(const RawMapItem &Item) {
  return Item.usesTable() && !Item.hasAny(abi::NonContiguous) &&
         (Item.Section.Begin || Item.hasAny(abi::Present));
}

/// Siblings are the items that Item's parent index refers to.
MapItem mapItemOf(const RawMapItem &Item, std::span<const RawMapItem> Siblings);

} // namespace ompxray
