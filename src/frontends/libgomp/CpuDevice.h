// A device for libgomp with memory of its own. It runs the host's version of a
// kernel, on the thread that launches it.
#pragma once

#include "frontends/libgomp/PluginCall.h"

#include <atomic>

namespace ompxray::layout {
struct Table;
}

namespace ompxray::gomp {

/// More than one, so that data on the wrong device shows.
inline constexpr int CpuDeviceCount = 2;

std::uintptr_t callCpuDevice(PluginCall Call);

/// Tells the access checks where rebuilt kernels expect their table.
void announceCpuDevice(int Number);

/// A kernel, as one of its threads sees it.
struct KernelContext {
  int DeviceNumber = 0;
  /// Null while accesses are not checked.
  const layout::Table *Table = nullptr;
  /// The thread that launched it. The others belong to its parallel regions.
  bool IsLauncher = false;
};

/// Null outside kernels.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local const KernelContext
    *RunningKernel = nullptr;

/// Runs Body(Data) as one thread of a kernel.
void runInKernel(const KernelContext &Context, void (*Body)(void *),
                 void *Data);

/// The hooks of rebuilt code set this, to surround each such thread.
inline constinit std::atomic<void (*)(const KernelContext &, void (*)(void *),
                                      void *)>
    RunWithHooks = nullptr;

} // namespace ompxray::gomp
