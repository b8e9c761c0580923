// What the CUDA and HIP front ends have in common: their devices, allocations
// and launches, in the model that OpenMP's are in.
#pragma once

#include "model/NativeAllocations.h"
#include "model/NativeKernel.h"

namespace ompxray {

/// False if the native option, or a failure, has turned these checks off.
bool checksNativeCalls();

/// The model's number for a GPU, which it adds if need be.
int deviceNumberOf(Vendor Api, int Ordinal);

/// The calling thread is allocating or freeing. These call no vendor library.
void nativeAllocated(NativeAllocation New);
void nativeFreed(Vendor Api, AddressRange Range);

/// Checks a launch that the calling thread is about to make, or to record in a
/// graph. Describe is called only for a Handle that is new to the thread.
void nativeLaunching(Vendor Api, int Ordinal, const void *Handle,
                     NativeArguments Raw,
                     NativeKernel (*Describe)(const void *Handle));

/// Code was unloaded, so a handle may come to mean another kernel.
void forgetKernelHandles();

} // namespace ompxray
