// What the CUDA and HIP front ends have in common: their devices, allocations
// and launches, in the model that OpenMP's are in.
#pragma once

#include "frontends/native/NativeSignature.h"
#include "model/NativeAllocations.h"

namespace ompxray {

/// False if the native option, or a failure, has turned these checks off.
bool checksNativeCalls();

/// What a vendor's front end offers. It calls the vendor's library only once
/// the program has.
struct NativeRuntime {
  Vendor Api;
  /// The calling thread's.
  std::optional<int> (*CurrentDevice)();
  /// Null without the library. It uses the context that is current now.
  std::unique_ptr<DeviceBackend> (*MakeBackend)(int Ordinal);
  NativeKernel (*DescribeKernel)(const void *Handle);
};

/// The model's number for a GPU, which it announces if it is new.
int deviceNumberOf(const NativeRuntime &Runtime, int Ordinal);

/// The calling thread is allocating or freeing. These call no vendor library.
void nativeAllocated(NativeAllocation New);
void nativeFreed(Vendor Api, AddressRange Range);

/// The calling thread is about to launch a kernel, or to record it in a graph.
void nativeLaunching(const NativeRuntime &Runtime, const void *Handle,
                     NativeArguments Raw);

/// Code was unloaded, so a handle may come to mean another kernel.
void forgetKernelHandles();

} // namespace ompxray
