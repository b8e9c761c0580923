// The types behind a mapping's list item, from debug information.
#pragma once

#include "model/Allocation.h"
#include "symbols/Symbols.h"

namespace ompxray {

/// What a pointer leads to, or an array holds; null for any other type.
const Type *elementOf(Symbols &Program, const Type &Of);

/// Of a start of the mapping's item, such as "s.rows[i]" or "this->data"; null
/// if it is unknown.
const Type *typeOf(Symbols &Program, const Allocation &Mapping,
                   std::string_view Rest);

/// The list item by which a new directive copies the mapping. For a Fortran
/// component that was mapped with its parent, that is not the clause's. Empty
/// if there is none.
std::string itemThatCopies(Symbols &Program, const Allocation &Mapping);

} // namespace ompxray
