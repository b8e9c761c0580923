// The kernels that the program has registered with HIP, or loaded as modules.
#pragma once

#include "model/NativeKernel.h"

namespace ompxray::hip {

/// Handle is a kernel's host symbol, or a module's function.
NativeKernel describeKernel(const void *Handle);

} // namespace ompxray::hip
