// Reads a directive from its words alone.
#pragma once

#include "offline/outline/Directive.h"
#include "source/Tokens.h"

namespace ompxray {

/// Words follow the sentinel, and are views into Text, which starts at that
/// offset of its file. Into has its language, its model and its start. False if
/// there are no words, or a bracket stays open.
bool readDirective(TokenSpan Words, std::string_view Text, std::size_t Offset,
                   Directive &Into);

} // namespace ompxray
