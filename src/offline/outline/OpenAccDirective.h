// Edits are planned in OpenMP's terms. An OpenACC directive takes part as the
// OpenMP directive that does the same, with each part at its place in the file.
#pragma once

#include "offline/outline/Outline.h"

namespace ompxray {

/// Gives all directives of an OpenACC unit OpenMP's words, clause names and map
/// types. Clauses that bear on neither data nor order are left out.
void translateOpenAcc(UnitOutline &Unit);

/// The name of OpenACC's clause for a map type, or for the direction of an
/// update.
std::string openAccClauseFor(const Clause &Old, std::string_view Type);

} // namespace ompxray
