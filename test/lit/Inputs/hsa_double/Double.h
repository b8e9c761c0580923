// A test double of AMD's HSA runtime, for libomptarget's real AMDGPU plugin. It
// runs no GPU code: a launch calls the kernel of the same name in the program's
// twin, which compile.sh has built for the CPU device. All is synchronous.
//
// HSA_DOUBLE_GPUS lists the GPUs, as in "gfx90a,gfx1036". A gfx942 is an APU.
#pragma once

#include <cstring>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string>
#include <vector>

namespace hsa_double {

/// The GPUs' handles follow this one.
inline constexpr hsa_agent_t Cpu{1};

/// An agent has two pools, whose handles are twice its own, and one more.
inline hsa_agent_t ownerOf(hsa_amd_memory_pool_t Pool) {
  return {Pool.handle / 2};
}

bool isApu(hsa_agent_t Gpu);

void *allocate(hsa_agent_t Owner, std::size_t Size);
/// Makes hsa_amd_pointer_info know memory that the double has not allocated.
void adopt(hsa_agent_t Owner, void *Begin, std::size_t Size);

/// The host faults on a discrete GPU's memory, except while one of these lives.
struct DeviceAccess {
  DeviceAccess();
  DeviceAccess(const DeviceAccess &) = delete;
  ~DeviceAccess();
};

/// While one lives, a fault is the GPU's, and goes to the plugin's handler.
struct RunningKernel {
  RunningKernel();
  RunningKernel(const RunningKernel &) = delete;
  ~RunningKernel();
};

void runKernel(const hsa_kernel_dispatch_packet_t &Packet);

template <class T> hsa_status_t answer(void *Into, T Value) {
  *static_cast<T *>(Into) = Value;
  return HSA_STATUS_SUCCESS;
}

template <class T> T &objectOf(auto Handle) {
  return *reinterpret_cast<T *>(Handle.handle); // NOLINT(performance-*)
}
inline std::uint64_t handleOf(const void *Object) {
  return reinterpret_cast<std::uint64_t>(Object);
}

} // namespace hsa_double
