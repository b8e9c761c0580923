// The calls that led to a directive.
#pragma once

#include "support/Address.h"

#include <vector>

namespace ompxray {

inline constexpr int MaxStackDepth = 16;

/// The return addresses above ReturnAddress on this thread's stack, innermost
/// first. Empty if ReturnAddress is not on it.
std::vector<Address> callersOf(Address ReturnAddress);

} // namespace ompxray
