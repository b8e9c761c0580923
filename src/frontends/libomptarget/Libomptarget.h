// Our own questions to the libomptarget that the program has loaded.
#pragma once

#include "support/Address.h"

#include <atomic>

namespace ompxray {

/// Call it before any of the rest. It takes the version from the library's file
/// name, and does nothing while there is no such library.
void bindLibomptarget();

/// The calling thread's.
int defaultDevice();
/// Stands for the OpenMP task that the calling thread runs; may be null.
const void *currentTask();
/// Answers in its place, once the program has deferred a construct of libgomp.
inline constinit std::atomic<const void *(*)()> TaskOfOtherRuntime = nullptr;
/// currentTask() once the host's tasks are followed, and else null.
const void *comparedTask();

int runtimeDeviceCount();

/// 0 if Host is not mapped. It takes the runtime's table lock, so it must not
/// be called from a device or data event.
Address runtimeMappedAddress(Address Host, int DeviceNumber);

} // namespace ompxray
