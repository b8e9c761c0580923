// The state of the access checks, and the lock around it.
#pragma once

#include "access/DeviceChecker.h"
#include "access/StaleHostRange.h"
#include "support/RecentRanges.h"

#include <memory>

namespace ompxray::access {

class Checker {
public:
  /// Null for a device whose kernels cannot be checked; the summary says why.
  /// The first call for a device must come from inside a construct or routine.
  DeviceChecker *device(int Number);
  /// Null unless device() has made one.
  DeviceChecker *existing(int Number);
  void forgetDevice(int Number);

  /// Calls Visit(DeviceChecker &, TrackedSection &) as DeviceChecker::atHost.
  template <class Visitor> void atHost(AddressRange Host, Visitor Visit) {
    for (const auto &[Number, Device] : Devices)
      if (Device)
        for (TrackedSection *Section : Device->atHost(Host))
          Visit(*Device, *Section);
  }

  /// The newest host addresses that code which was not rebuilt has had since
  /// the last launch, and that have not been copied since.
  std::vector<Address> Escaped;
  void noteEscape(Address Begin);

  /// Copies that brought uninitialized bytes, and mappings that took a newer
  /// value with them or overwrote one.
  RecentRanges<StaleHostRange, 1024> UnsetCopies, LostResults;

private:
  std::map<int, std::unique_ptr<DeviceChecker>> Devices;
};

/// Unlike our other locks, it is held across calls of the vendor's library, and
/// others may be taken inside it. Nothing is reported while it is held.
class CheckerLock {
public:
  CheckerLock();
  ~CheckerLock();
  CheckerLock(const CheckerLock &) = delete;

  Checker *operator->() const;
  Checker &operator*() const { return *operator->(); }

  /// False in a signal handler or a free() that interrupts our own work.
  static bool isAvailable();
};

/// Takes no lock. Null for a device without one.
const layout::Log *logOf(int DeviceNumber);

} // namespace ompxray::access
