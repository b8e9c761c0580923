// How the threads of a construct use a variable, which decides the clause that
// it can be given.
#pragma once

#include "offline/analysis/SourcePoint.h"

namespace ompxray {

/// The reduction identifier of all its uses in Whole; empty if they have
/// several, or if one is no such update.
std::string reductionIn(const OutlinedUnit &Unit, const Statement &Whole,
                        std::string_view Storage);

/// Whether every path through Whole that reads a scalar has assigned it first.
bool isAssignedFirst(const OutlinedUnit &Unit, const Statement &Whole,
                     std::string_view Storage);

/// Whether anything can read the value that a construct leaves in a scalar.
bool mayBeReadAfter(const SourceDirective &Construct, std::string_view Storage);

} // namespace ompxray
