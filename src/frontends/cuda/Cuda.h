// What the CUDA front end offers. None of it loads or initializes the driver.
#pragma once

#include "frontends/native/Native.h"

namespace ompxray {

std::optional<int> currentCudaDevice();
std::unique_ptr<DeviceBackend> makeCudaBackend(int Ordinal);
NativeKernel describeCudaKernel(const void *Handle);

inline constexpr NativeRuntime CudaRuntime{Vendor::Cuda, currentCudaDevice,
                                           makeCudaBackend, describeCudaKernel};

/// Asks the driver, if it has not started yet, to call us when it does.
void requestCudaInjection();
/// Empty unless the program has started the driver without us.
std::optional<Skip> whyCudaWasMissed();

} // namespace ompxray
