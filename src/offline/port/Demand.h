// Finds which of the possible copies some read needs, along any way.
#pragma once

#include "offline/port/Lifetime.h"

namespace ompxray::port {

/// Sets Transfer::IsNeeded.
void markNeeded(const flow::Flow &Run, std::span<Lifetime *const> All);

} // namespace ompxray::port
