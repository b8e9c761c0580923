// Our own questions to the libomptarget that the program has loaded.
#pragma once

#include "support/Address.h"

namespace ompxray {

/// Called with the real __tgt_register_lib, before any of the rest.
void bindLibomptarget(Address InsideRuntime);

/// From the library's file name; 0 if that has none.
int runtimeMajorVersion();

int runtimeDeviceCount();

/// 0 if Host is not mapped. It takes the runtime's table lock, so it must not
/// be called from a device or data event.
Address runtimeMappedAddress(Address Host, int DeviceNumber);

} // namespace ompxray
