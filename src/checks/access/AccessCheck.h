// The subscriber that is the host's side of the access checks, and what other
// checks can ask of it. It does nothing in a program without rebuilt code.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

/// Call these inside attempt().
class AccessCheck : public Subscriber {
public:
  using Subscriber::Subscriber;

  // A launch, in this order.

  /// Whether the kernel's accesses will be checked.
  virtual bool prepareKernel(const Construct &C) = 0;
  /// Trace is device memory in which the kernel is to list what it touches, or
  /// 0.
  virtual void startKernel(const LaunchBegin &Event,
                           std::span<const BadPointer> BadPointers,
                           Address Trace) = 0;
  /// Also for copies without a kernel. Reports the kernel's bad accesses, and
  /// returns the pointers that none of those replaces, each with its use. Empty
  /// if no kernel was watched.
  virtual std::optional<std::vector<BadPointer>>
  finishWork(const Wait &Event, std::span<const BadPointer> BadPointers) = 0;
  /// Reports what a crashing kernel had logged. True if that explains the
  /// crash.
  virtual bool reportLog(const Construct &C,
                         std::span<const BadPointer> BadPointers) = 0;

  /// What kernels have done with a range since it was last asked about, which
  /// must be before a copy into it or its release. Empty if code that was not
  /// rebuilt may have used it.
  virtual std::optional<DeviceUse> takeDeviceUse(int DeviceNumber,
                                                 AddressRange Target) = 0;
};

std::unique_ptr<AccessCheck> makeAccessCheck(CheckContext &Ctx);

} // namespace ompxray
