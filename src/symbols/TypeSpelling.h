// Writes a DWARF type as it would be declared.
#pragma once

#include "symbols/Dies.h"

#include <string>

namespace ompxray {

/// The type of a variable, member or parameter: "const double *".
std::string spellTypeOf(Dwarf_Die Typed);

} // namespace ompxray
