// Finds the host version of a target region in machine code.
#pragma once

#include "support/Address.h"

#include <optional>

namespace ompxray {

/// Where the program goes when the launch that returns to ReturnAddress fails.
/// clang 19 gives the launch itself no source place, but gives that code one.
/// Only the usual instructions are recognized, so check what is found there.
std::optional<Address> hostFallbackAfter(Address ReturnAddress);

} // namespace ompxray
