// The back end for an AMD GPU that OpenMP uses. It calls the HSA runtime that
// libomptarget has loaded and started, and so needs no HIP.
#pragma once

#include "model/DeviceBackend.h"

#include <memory>

namespace ompxray {

/// Where the Nth GPU of an architecture, from 0, stands among all of HSA's.
std::optional<int> findHsaGpu(std::string_view Architecture, int Nth);

/// Index is from findHsaGpu. Hip serves the same GPU, and is asked first, since
/// HSA does not know managed memory.
std::unique_ptr<DeviceBackend>
makeHsaBackend(int Index, std::unique_ptr<DeviceBackend> Hip);

} // namespace ompxray
