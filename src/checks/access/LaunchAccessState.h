// The access checks' part in one construct or routine. What a kernel and the
// copies after it have done is known only once the runtime has waited for them.
#pragma once

#include "checks/access/AccessResults.h"
#include "checks/access/Checker.h"
#include "checks/access/Modules.h"
#include "checks/access/device/CpuKernels.h"
#include "events/Events.h"

namespace ompxray::access {

/// Objects are reused. Calls come with no lock held.
class LaunchAccessState {
public:
  /// For this thread's next launch.
  static void announce(const PrivateScalar &Scalar);
  /// Whether the kernel's accesses will be checked.
  bool prepare(Checker &Checks, const Launch &L);
  void start(Checker &Checks, const LaunchBegin &Event, LaunchSections Extra);
  /// As AccessCheck::finishWork().
  std::optional<std::vector<BadPointer>>
  finish(Checker &Checks, const Wait &Event,
         std::span<const BadPointer> BadPointers);

private:
  struct Outcome {
    std::vector<LoggedAccess> Records;
    bool HasDropped = false;
  };

  Outcome updateStates(Checker &Checks, const Wait &Event);
  void notePrivateWrites(Checker &Checks, DeviceChecker &Device,
                         const Launch &L) const;

  const RebuiltKernel *Rebuilt = nullptr;
  std::optional<DeviceChecker::Running> Kernel;
  std::optional<CpuKernel> OnCpu;
};

} // namespace ompxray::access
