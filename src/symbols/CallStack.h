// The calls that led to a directive.
#pragma once

#include "model/Site.h"
#include "model/StackFrame.h"

#include <optional>
#include <vector>

namespace ompxray {

inline constexpr int MaxStackDepth = 16;

/// The return addresses above ReturnAddress on this thread's stack, innermost
/// first. Empty if ReturnAddress is not on it.
std::vector<Address> callersOf(Address ReturnAddress);

/// From the innermost frame on, and deep enough to get past a vendor's code.
std::vector<Address> currentStack();

/// Tells apart the chains of calls that lead to a site, while it is on the
/// stack.
std::size_t hashOfCallers(const Site &Where);

/// The frame on this thread's stack that holds Inside.
std::optional<StackFrame> frameHolding(Address Inside);

} // namespace ompxray
