// Quotes the line of source that a finding is about.
#pragma once

#include "explain/Diagnostic.h"

namespace ompxray {

/// The numbered line, and one with a caret under the variable. Empty if the
/// file is not at hand.
std::vector<std::string> quoteSource(const Diagnostic &Found);

} // namespace ompxray
