// Goes through a whole program from its start, along all ways at once.
#pragma once

#include "offline/flow/Flow.h"

namespace ompxray::flow {

/// The outlines must have terms, and outlive the result. Throws
/// std::runtime_error if they lack the main program, or it has too many
/// statements.
std::unique_ptr<Flow> flowOf(std::span<const UnitOutline *const> Units);

} // namespace ompxray::flow
