// Whether an expression of the user's means the same in another place.
#pragma once

#include "offline/fixes/SourcePoint.h"

namespace ompxray {

/// Text, which holds at From, as it must be written to have that value at To.
/// From may be in a function that calls To's, whose parameters then take the
/// place of its arguments. Empty if a name is out of scope or may have changed.
std::optional<std::string> spellAt(const std::string &Text,
                                   const SourcePoint &From,
                                   const SourcePoint &To);

/// The same from just one call of To's function.
std::optional<std::string> spellInCallee(const std::string &Text,
                                         const FunctionOutline::Call &Call,
                                         const SourcePoint &Caller,
                                         const SourcePoint &To);

/// The position of the parameter that Name is, if it still has its argument's
/// value.
std::optional<std::size_t> parameterAt(const SourcePoint &Where,
                                       std::string_view Name);

} // namespace ompxray
