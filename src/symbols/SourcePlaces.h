// Turns a code address into source places.
#pragma once

#include "model/Site.h"
#include "symbols/ObjectFile.h"

#include <vector>

namespace ompxray {

/// The place of Code, then that of each inlined call around it. Without debug
/// information there is one place, with the function's name if any.
std::vector<Place> placesAt(ObjectFile &File, Address Code);

/// The name of entry Index in a unit's file table, spelled as it was on the
/// compiler's command line.
std::string sourceFile(Dwarf_Die Unit, std::uint64_t Index);

} // namespace ompxray
