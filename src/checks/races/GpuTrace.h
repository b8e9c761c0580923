// Learns which bytes a kernel touches on a GPU. A trace cannot tell two kernels
// apart, so one that is traced runs alone.
#pragma once

#include "checks/races/Footprint.h"
#include "findings/CheckContext.h"

#include <shared_mutex>

namespace ompxray::races {

/// Each GPU has one.
struct GpuTurns {
  std::shared_timed_mutex Turn;
  /// Kernels that have given up waiting for it: all so far, and those that run.
  std::atomic<unsigned> StartedOutOfTurn = 0, RunningOutOfTurn = 0;
  /// A layout::Trace, which belongs to the kernel that has the turn.
  Address Buffer = 0;
};

/// Lives from a kernel's start to its end, on one thread.
class GpuTrace {
public:
  /// Waits for other kernels, but not for ever, since they may wait for this
  /// one.
  GpuTrace(GpuTurns &Device, DeviceBackend &Backend, bool IsWanted);
  ~GpuTrace();
  GpuTrace(const GpuTrace &) = delete;

  /// For the kernel to fill; 0 if it is not traced.
  Address buffer() const { return Alone ? Device.Buffer : 0; }
  /// Empty if it was not traced, or did not run alone.
  std::optional<Footprint> read(CheckContext &Ctx);

private:
  GpuTurns &Device;
  DeviceBackend &Backend;
  std::unique_lock<std::shared_timed_mutex> Alone;
  std::shared_lock<std::shared_timed_mutex> WithOthers;
  unsigned OutOfTurnBefore = 0;
  bool OverlapsAnother = false;
};

} // namespace ompxray::races
