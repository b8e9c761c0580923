// What each thread is doing in the offload runtime, for the crash report.
#pragma once

#include "events/Events.h"
#include "support/Guarded.h"

#include <atomic>
#include <optional>

namespace ompxray {

struct ThreadRecord;

struct ThreadRegistry {
  Guarded<std::vector<const ThreadRecord *>> Records;
  /// A copy of the latest nowait launch on a GPU, which may be running still.
  Guarded<std::optional<Construct>> DeferredKernel;
  std::atomic<int> OpenLaunches = 0;
  std::atomic<bool> RanCpuKernel = false, RanAmdKernel = false;
};

/// Makes Current the calling thread's construct, for its own lifetime.
class ConstructScope {
public:
  explicit ConstructScope(const Construct &Current);
  ~ConstructScope();
  ConstructScope(const ConstructScope &) = delete;
  ConstructScope &operator=(const ConstructScope &) = delete;

private:
  std::atomic<const Construct *> &Slot;
  const Construct *Outer;
};

/// Makes this thread's stack known, as opening a scope also does, and returns
/// it.
AddressRange registerThisThread();

/// Whether the calling thread has a scope open.
bool isInsideOpenMp();

/// Current is the calling thread's construct.
void markKernelStarted(Construct &Current);

/// Takes no lock and allocates nothing. False when this thread is outside the
/// runtime and no kernel may be running.
bool mayExplainSignal(int Signal);

/// The construct that best explains a signal on this thread; empty if the
/// signal has nothing to do with offloading.
std::optional<Construct> constructToBlame();

} // namespace ompxray
