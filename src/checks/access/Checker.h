// The state of the access checks, and the lock around it.
#pragma once

#include "checks/access/device/CpuBackend.h"
#include "checks/access/device/DeviceChecker.h"
#include "checks/access/device/Quarantine.h"
#include "checks/access/host/HostWrites.h"
#include "checks/access/host/StaleHostRange.h"
#include "findings/CheckContext.h"
#include "support/RangeMap.h"

#include <memory>
#include <variant>

namespace ompxray::access {

/// Hold a CheckerLock for all but Ctx, Writes and logOf().
class Checker {
public:
  explicit Checker(CheckContext &Ctx) : Ctx(Ctx) { Current = this; }
  ~Checker() { Current = nullptr; }

  /// The process's one, or null.
  static inline constinit std::atomic<Checker *> Current = nullptr;

  /// Null for a device whose kernels cannot be checked; the summary says why.
  /// The first call for a device must come from inside a construct or routine.
  DeviceChecker *device(int Number);
  /// Null unless device() has made one.
  DeviceChecker *existing(int Number);
  void forgetDevice(int Number);
  /// Kernels that start from now on check nothing.
  void switchKernelsOff();
  /// Null for a device that has none.
  const layout::Log *logOf(int Number) const {
    return static_cast<std::size_t>(Number) < Logs.size() ? Logs[Number].load()
                                                          : nullptr;
  }

  /// Marks what the host's writes have made stale, on every device.
  void applyHostWrites();

  /// For traps::setConfirmer(). It takes the lock unless the thread has it.
  static void confirmSuspects(AddressRange Lines);

  /// Calls Visit(DeviceChecker &, TrackedSection &) as DeviceChecker::atHost.
  template <class Visitor> void atHost(AddressRange Host, Visitor Visit) {
    for (const auto &[Number, Device] : Devices)
      if (Device)
        for (TrackedSection *Section : Device->atHost(Host))
          Visit(*Device, *Section);
  }

  /// What code that was not rebuilt may have written since the last launch, and
  /// that has not been copied since.
  RangeMap<std::monostate> Escaped;
  /// Such code has had Begin, an address in Section.
  void noteEscape(const TrackedSection &Section, Address Begin);

  /// Mappings that took a newer value with them, or overwrote one.
  RangeMap<StaleHostRange> LostResults;
  /// See PrivateResults.h.
  RangeMap<std::shared_ptr<const LostPrivateWrite>> PrivateResults;
  /// The device of the latest kernel.
  std::atomic<int> LastLaunchedOn = 0;

  /// The scalars whose reads are trapped because a kernel assigned a copy, by
  /// address.
  std::map<Address, LostPrivateWrite> PrivateWrites;
  void trapPrivateWrite(const LostPrivateWrite &Lost);
  /// Leaves their traps. False if there was none.
  bool forgetPrivateWrites(AddressRange Host);
  /// The device whose memory lies there, if the host must not touch it.
  std::optional<int> guardingDeviceOf(Address Inside);

  CheckContext &Ctx;
  HostWrites Writes;

private:
  std::unique_ptr<DeviceChecker> open(int Number);

  CpuBackend Cpu;
  std::map<int, std::unique_ptr<DeviceChecker>> Devices;
  std::array<std::atomic<const layout::Log *>, 1024> Logs{};

public:
  /// It holds memory of the devices.
  Quarantine Released;
};

/// Unlike our other locks, it is held across calls of the vendor's library, and
/// others may be taken inside it. Nothing is reported while it is held.
class CheckerLock {
public:
  CheckerLock();
  ~CheckerLock();
  CheckerLock(const CheckerLock &) = delete;

  /// False in a signal handler or a free() that interrupts our own work.
  static bool isAvailable();
};

} // namespace ompxray::access
