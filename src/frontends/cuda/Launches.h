// The driver calls that launch a kernel, or put one in a graph.
#pragma once

#include "frontends/cuda/Sanitizer.h"

#include <vector>

namespace ompxray::cuda {

/// The numbers of the launch calls in the Sanitizer API.
std::vector<std::uint32_t> launchCallIds();

/// Call it before the driver acts on one of those.
void launchCalled(std::uint32_t Id, const DriverCall &Call);

} // namespace ompxray::cuda
