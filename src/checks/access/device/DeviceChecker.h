// One device's sections, and the kernels that are running on them.
#pragma once

#include "checks/access/device/KernelChannel.h"
#include "checks/access/device/OverwrittenResults.h"
#include "checks/access/device/TrackedSection.h"
#include "support/RangeMap.h"

namespace ompxray::access {

/// Not synchronized.
class DeviceChecker {
public:
  DeviceChecker(DeviceBackend &Backend, bool IsCpu)
      : Backend(Backend), Blocks(Backend), Channel(Backend, Blocks, IsCpu),
        IsCpu(IsCpu) {}
  ~DeviceChecker();

  KernelChannel &channel() { return Channel; }
  Pool &pool() { return Blocks; }

  /// For a rebuilt image; see DeviceImage::LargestFrameOfOpenStack.
  void growStacks(std::uint64_t LargestFrame);

  /// The result has no shadow if none was wanted, or none could be had.
  TrackedSection &add(const Allocation &Alloc, bool WithShadow,
                      bool WithUses = false);
  void remove(TrackedSection &Gone);
  /// As TrackedSection::poison().
  void poisonNewSections();
  /// The program has its device address. On the CPU device, this traps the
  /// host's accesses, which beside a GPU would fault.
  void guardFromHost(TrackedSection &Section);
  bool isGuarded(const TrackedSection &Section) const {
    return GuardedSections.contains(&Section);
  }
  /// The directive or routine At, which may be null, has copied Part to the
  /// host.
  void noteCopyBack(TrackedSection &Section, AddressRange Part, const Site *At);
  /// Where code that we cannot see may write Part, has confirmStoredUnset()
  /// find out whether it has replaced the unset values that are stored there.
  void watchStoredUnset(TrackedSection &Section, AddressRange Part);
  /// As watchStoredUnset(), for what TrackedSection::receivedUnset() has kept.
  void watchKeptLines(TrackedSection &Section);
  void confirmStoredUnset();
  bool isRunningKernel() const { return !Kernels.empty(); }

  TrackedSection *atTarget(Address Inside);
  /// The mappings whose host data overlaps Host, and is alive.
  std::vector<TrackedSection *> atHost(AddressRange Host);
  /// The mappings of a scalar variable.
  std::vector<TrackedSection *> named(const Variable *Name);
  auto all() { return ByTarget.all(); }

  struct Running {
    /// As layout::Source::Kernel.
    std::uint32_t Id = 0;
    LaunchSections Extra;
    std::uint64_t Ticket = 0;
  };
  /// False if it will run unchecked, for want of memory. Kernel stays in place
  /// until kernelEnded().
  bool kernelStarting(Running &Kernel);
  KernelChannel::Messages kernelEnded(const Running &Kernel);

  OverwrittenResults Overwrites{*this};

  /// Some section may have stale bytes or a lost write.
  bool HasVerdictsToForget = false;
  /// Clean bytes may then differ from the host's, and be the newer.
  bool RanUncheckedKernel = false;
  /// Any section may then have bad units that the host has not heard of.
  bool HasPassedOnUnset = false;

private:
  void unguard(const TrackedSection &Section);
  int claimOn(const layout::LogEntry &Entry, const Running &Kernel);

  DeviceBackend &Backend;
  Pool Blocks;
  KernelChannel Channel;
  bool IsCpu;
  std::set<const TrackedSection *> GuardedSections;
  std::set<TrackedSection *> PartlyUpdated, WithKeptLines;
  RangeMap<TrackedSection> ByTarget;
  RangeMap<TrackedSection *> ByHost;
  std::set<std::pair<const Variable *, TrackedSection *>> Scalars;
  std::vector<const Running *> Kernels;
  std::uint64_t AddedStack = 0;
  std::uint32_t NextSlot = 0;
  /// The slots of small sections that have been removed.
  std::vector<std::uint32_t> FreeSlots;
  /// Added since the last poisonNewSections().
  std::vector<Address> Fresh;
};

} // namespace ompxray::access
