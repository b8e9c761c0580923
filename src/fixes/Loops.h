// Finds the loop that repeats a directive.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// The loop around which Repeated's data could stay mapped. Chain is the
/// directive's place, then its callers'.
std::optional<Place> loopAround(CheckContext &Ctx, std::span<const Place> Chain,
                                const WastedWork &Repeated);

} // namespace ompxray
