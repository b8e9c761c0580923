// What each thread is doing in the offload runtime, for the crash report.
#pragma once

#include "checks/BadPointer.h"

#include <atomic>
#include <optional>

namespace ompxray {

struct Activity {
  /// L.Where is null while the thread only waits for a nowait construct.
  Launch L;
  std::vector<BadPointer> BadPointers;
  /// Those that are reported after the kernel, since it may set them.
  std::vector<BadPointer> Unsettled;
  std::vector<CopyBack> CopiesBack;
  /// The construct will not return before its kernel has finished.
  bool WaitsForKernel = false;
  bool KernelStarted = false;
  /// The kernel was rebuilt, so its suspects are reported after it has run.
  bool ChecksAccesses = false;
  /// A finding has said that the runtime will abort, and why.
  bool AbortExplained = false;
  /// A copy of an earlier nowait launch, which may be running still.
  bool Deferred = false;
};

/// Makes Current the calling thread's activity, for its own lifetime.
class ActivityScope {
public:
  explicit ActivityScope(const Activity &Current);
  ~ActivityScope();
  ActivityScope(const ActivityScope &) = delete;
  ActivityScope &operator=(const ActivityScope &) = delete;

private:
  std::atomic<const Activity *> &Slot;
  const Activity *Outer;
};

/// Makes this thread's stack known, as opening a scope also does, and returns
/// it.
AddressRange registerThisThread();

/// Whether the calling thread has a scope open.
bool isInsideOpenMp();

/// A GPU reports a nowait kernel's fault to whichever call comes next.
void rememberDeferredKernel(const Activity &Launched);

/// Current is the calling thread's activity.
void markKernelStarted(Activity &Current);

/// Takes no lock and allocates nothing. False when this thread is outside the
/// runtime and no kernel runs.
bool mayExplainSignal();

/// The activity that best explains a signal on this thread; empty if the
/// signal has nothing to do with offloading.
std::optional<Activity> activityToBlame();

} // namespace ompxray
