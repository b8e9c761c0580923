// Reads the strings in which compilers name directives, items and kernels.
#pragma once

#include "model/Launch.h"

#include <optional>
#include <string_view>

namespace ompxray {

/// ";file;function;line;column;;". Anything else is an unknown place.
Place parseLocation(std::string_view Text);

/// ";expression;file;line;column;;" from clang, with the first two swapped
/// from flang before 23. Empty for an item that has no name.
std::optional<Variable> parseItemName(std::string_view Text);

/// Whether a string for parseLocation comes from flang.
bool isFortranLocation(std::string_view Text);

/// "s" for "s.p[0:n]".
std::string outermostObject(std::string_view Member);

/// The file in that string of a map item, named or not, if flang wrote it; else
/// empty.
std::string fortranFileIn(std::string_view ItemName);

} // namespace ompxray
