// Takes the place of libgomp's NVIDIA plugin. It passes each call on to that
// plugin or to the CPU device, and tells the open construct what happens.
#pragma once

#include "findings/Skip.h"

namespace ompxray::gomp {

/// Lets libgomp find us, unless it has looked for its plugins already. False if
/// there is no libgomp.
bool offerPlugin();

/// 0 until libgomp has asked. Ours are its first devices.
int offeredDeviceCount();

bool isMappedAnywhere(Address Host);

/// Whether they are CPU devices.
bool offersCpu();

/// The program has code for an NVIDIA GPU.
void noteGpuImage();

void freeOnDevice(int DeviceNumber, Address Block);

/// Why a construct that asked for a device has run on the host.
Skip whyOnHost();

} // namespace ompxray::gomp
