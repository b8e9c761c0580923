// Decides whether a kernel is wrong to read the old values with which a copy
// has replaced an earlier kernel's results. Benchmarks reset their input that
// way.
#pragma once

#include "checks/access/device/TrackedSection.h"

#include <unordered_map>

namespace ompxray::access {

class DeviceChecker;

/// For one device. Not synchronized.
class OverwrittenResults {
public:
  explicit OverwrittenResults(DeviceChecker &Device) : Device(Device) {}

  std::uint64_t launches() const { return Launches; }

  /// Section.OverwrittenAt has just been set. BringsChanges says that the copy
  /// also had newer values of the host's, which a reset does not.
  void overwritten(TrackedSection &Section, bool BringsChanges);
  /// An update has fetched from Section. What else its kernel wrote may then be
  /// scratch, which another update restores.
  void updated(const TrackedSection &Section);
  /// Makes the overwritten bytes stale for this kernel, unless it is a rerun.
  void kernelStarting(const Launch &L);
  /// The kernel was seen to write Section. Call it before kernelEnded().
  void written(TrackedSection &Section);
  /// Call it once the kernel's records have been read.
  void kernelEnded(const Launch &L, std::span<const CopyBack> Copies,
                   bool WasChecked);

private:
  std::vector<TrackedSection *> sectionsGivenTo(const Launch &L);
  void consider(TrackedSection &Section, const Launch &L);

  DeviceChecker &Device;
  std::uint64_t Launches = 0;
  /// The number of each kernel's last launch, from 1.
  std::unordered_map<const Site *, std::uint64_t> LastLaunches;
  /// A kernel's last launch from whose results an update has fetched.
  struct Fetch {
    static constexpr Address Several = 0;
    std::uint64_t Launch = 0;
    Address Section = Several;
  };
  std::unordered_map<const Site *, Fetch> LastFetches;
  /// By their device addresses. The first are those under suspicion that
  /// kernels reach with no argument, as they do a global.
  std::set<Address> Indirect;
  std::vector<Address> Marked, Written;
};

} // namespace ompxray::access
