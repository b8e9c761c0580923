// The access checks' part in one construct or routine. What a kernel and the
// copies after it have done is known only once the runtime has waited for them.
#pragma once

#include "access/AccessResults.h"
#include "access/Checker.h"
#include "access/CpuKernels.h"
#include "access/Modules.h"

namespace ompxray::access {

/// Objects are reused. Calls come with no lock held.
class LaunchAccessState {
public:
  /// Whether the kernel's accesses will be checked.
  bool prepareKernel(const Launch &L);
  /// After the inspection. The kernel's frames will lie below StackTop.
  void kernelStarting(Activity &Current, Address StackTop);
  /// The copy may only be queued.
  void copyingBack(int DeviceNumber, AddressRange Target, Address Destination);

  /// Draws the conclusions, and reports them; it may be called again. Task is
  /// as for awaitResults().
  void settle(Activity &Current, Address Task) {
    OnCpu.reset();
    if (Kernel || !Copies.empty())
      settlePending(Current, Task);
  }

private:
  struct PendingCopy : CopyBack {
    int DeviceNumber;
  };
  struct Outcome;

  void settlePending(Activity &Current, Address Task);
  void finishCopy(Checker &Checks, const PendingCopy &Copy, const Site *At,
                  Outcome &Into);
  void notePrivateWrites(DeviceChecker &Device, const Launch &L) const;

  const RebuiltKernel *Rebuilt = nullptr;
  std::optional<DeviceChecker::Running> Kernel;
  std::optional<CpuKernel> OnCpu;
  std::vector<PendingCopy> Copies;
};

} // namespace ompxray::access
