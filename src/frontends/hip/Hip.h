// What the HIP front end offers. It calls HIP only once the program has.
#pragma once

#include "frontends/native/Native.h"

namespace ompxray {

std::optional<int> currentHipDevice();
/// Where kernels reach pinned or registered host memory; 0 if HIP does not say.
Address hipDeviceAddressOf(Address Host);
std::unique_ptr<DeviceBackend> makeHipBackend(int Ordinal);
/// Handle is a kernel's host symbol, or a module's function.
NativeKernel describeHipKernel(const void *Handle);

inline constexpr NativeRuntime HipRuntime{Vendor::Hip, currentHipDevice,
                                          makeHipBackend, describeHipKernel};

} // namespace ompxray
