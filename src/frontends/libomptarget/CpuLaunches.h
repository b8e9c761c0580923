// The teams and threads of a launch on the CPU device: what its image's own
// runtime is told and answers, or else what libomp gives it.
#pragma once

#include "CpuDevice.h"
#include "frontends/libomptarget/abi/Abi.h"
#include "model/Launch.h"

namespace ompxray {

/// Teams and Threads are the arguments of __tgt_target_kernel.
layout::CpuLaunch cpuLaunchFor(std::int32_t Teams, std::int32_t Threads,
                               const abi::KernelArgs &Args);

/// Once the kernel has ended.
void publishOutcomeOf(const Launch &L, const layout::CpuLaunch &Done);

} // namespace ompxray
