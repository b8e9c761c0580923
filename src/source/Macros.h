// Tells macros from variables in the user's source. Debug information puts all
// that a macro expands to at the macro's name, and does not list macros.
#pragma once

#include "source/WrittenNames.h"

namespace ompxray {

/// Whether an access that is written so in the file of Where may start with a
/// macro.
/// Guess: not every header can be found, so a name that is
/// called counts as one unless the file shows it to be an object.
bool mayBeMacro(const WrittenAccess &Access, const Place &Where);

} // namespace ompxray
