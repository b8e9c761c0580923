// All devices and their memory: what is live, and what was lately.
#pragma once

#include "model/Device.h"
#include "model/Launch.h"
#include "model/MappingTable.h"
#include "model/NativeAllocations.h"
#include "model/StackFrame.h"
#include "support/RecentRanges.h"

#include <deque>
#include <vector>

namespace ompxray {

inline constexpr int AllDevices = -1;

/// A copy of one device's tables, each in address order.
struct DeviceSnapshot {
  int Number = 0;
  std::string Name;
  std::vector<Allocation> Mappings;
  std::vector<Allocation> Blocks;
};

/// Not synchronized. Returned pointers last until the next change.
class DeviceTables {
public:
  /// How many released mappings, released blocks and empty sections are kept.
  static constexpr std::size_t HistoryLength = 1024;

  void addDevice(int Number, std::string Name, Device Properties);
  /// Forgets what the runtime drops when it shuts a device down.
  void clearDevice(int Number);
  /// Of OpenMP's devices.
  int deviceCount() const { return static_cast<int>(Devices.size()); }
  bool hasDevice(int Number) const {
    return (Number >= 0 && Number < deviceCount()) ||
           NativeDevices.contains(Number);
  }
  /// OpenMP's number for a GPU if it has one, else the native number.
  int numberOf(Vendor Api, int Ordinal) const;
  /// The next accessors need hasDevice(Number).
  Device &device(int Number) { return stateOf(Number).Properties; }
  const std::string &deviceName(int Number) { return stateOf(Number).Name; }
  MappingTable &table(int Number) { return stateOf(Number).Table; }

  /// A mapping takes the place of one at the same host address: that one's
  /// deletion can be reported late, by another thread.
  Allocation &add(const Allocation &New);
  /// False if the device is unknown, or New would displace an entry.
  bool addUnlessPresent(const Allocation &New);
  /// Begin is the address that the runtime allocated, padding included.
  /// Addresses that are in no table, such as private copies, are ignored.
  void release(Address Begin, const Site *At, std::uint64_t Identity);
  void disassociate(int Number, Address Host, const Site *At);

  void addNative(const NativeAllocation &New) {
    ++Additions;
    Natives.add(New);
  }
  void releaseNative(AddressRange Range, const Site *At) {
    Epoch += Natives.release(Range, At);
  }
  const NativeAllocations &natives() const { return Natives; }

  /// Path is a shared library that the CPU device has loaded as its image.
  void addCpuImage(const std::string &Path, int Number) {
    CpuImages.try_emplace(Path, Number);
  }
  std::optional<int> ownerOfCpuImage(std::string_view Path) const {
    const auto Found = CpuImages.find(Path);
    return Found == CpuImages.end() ? std::nullopt
                                    : std::optional(Found->second);
  }

  /// At is the construct or routine that copies, if known.
  void received(const Transfer &Copy, const Site *At);
  void sent(const CopyBack &Copy, const Site *At);

  /// Whether a mapping on any device has host data in Host that is still alive.
  bool mapsLiveData(AddressRange Host);
  /// Marks those mappings, and returns them.
  std::vector<Allocation> hostDied(AddressRange Host, const Site *At);

  /// A dangling mapping stands for a new object from now on.
  void revive(Allocation &Mapping);

  /// Marks the associations with a block that is about to be freed, and returns
  /// them.
  std::vector<Allocation> blockDied(const Allocation &Block);

  using LocalMapping = std::pair<Allocation, StackFrame>;
  /// The mapping that starts at Host is of a local variable of Frame.
  void tieToFrame(int Number, Address Host, const StackFrame &Frame);
  /// The local mappings whose frames have returned; the arguments are the
  /// calling thread's.
  std::vector<LocalMapping> returned(AddressRange Stack,
                                     Address StackPointer) const;
  /// As returned(), and marks the mappings, so that each is returned once.
  std::vector<LocalMapping> takeReturned(AddressRange Stack,
                                         Address StackPointer);
  bool anyReturned(AddressRange Stack, Address StackPointer) const;
  void threadEnded(AddressRange Stack);
  /// Whether any live mapping has lost its host data or its block.
  bool hasDanglingMappings() const { return DanglingCount != 0; }

  /// Gives a launch its device's properties, and the counts of changes so far.
  void stamp(Launch &L) {
    L.On = device(L.DeviceNumber);
    L.Epoch = Epoch;
    L.Additions = Additions;
  }
  /// How many allocations there have been.
  std::uint64_t additions() const { return Additions; }
  /// Changes whenever a watched or native allocation is released, or a watched
  /// one receives data that can be pointers.
  std::uint64_t watchEpoch() const { return Epoch; }
  /// The watched declare target globals that have received data.
  std::vector<Allocation> updatedGlobals(int Number) const;

  const std::map<Address, Allocation> &blocks() const { return Blocks; }
  /// The GPU that has memory at this address which the host cannot use.
  std::optional<int> gpuHolding(Address Target);
  /// The live allocation that holds a device address or ends at it.
  Allocation *findHolder(Address Target);
  /// Whether a live allocation has any of these addresses.
  bool holdsAnyOf(AddressRange Target);
  /// The one that the runtime allocated at Begin, padding included.
  Allocation *findAllocatedAt(Address Begin) {
    const auto Found = ByTarget.find(Begin);
    return Found == ByTarget.end() ? nullptr : *Found;
  }
  /// Also the mapping that has it as its base pointer, as p is for p[16:8].
  Allocation *findTarget(Address Target);
  /// The program has been given this device address.
  void markEscaped(Address Target) {
    if (Allocation *Entry = findTarget(Target))
      Entry->HasEscaped = true;
  }
  /// The next block or exposed mapping above a device address, if it is so near
  /// that the address may be its own less a first index.
  const Allocation *findShiftedFrom(int Number, Address Target) const;
  /// The first mapping of a host address on any device but Number.
  const Allocation *findOnOtherDevice(int Number, Address Host);
  const ReleasedAllocation *findReleasedTarget(Address Target) const;
  const ReleasedAllocation *findReleasedHost(int Number, Address Host) const;

  /// Remembers that a section at Host was to be mapped, but its length came
  /// out as 0: later uses of that pointer are probably guarded by the length.
  void addEmptySection(Address Host, const Site &At) {
    EmptySections.add({Host, 1}, &At);
  }
  const Site *findEmptySection(Address Host) const {
    const auto *At = EmptySections.find(Host);
    return At ? *At : nullptr;
  }

  std::vector<DeviceSnapshot> snapshot(int NumberOrAll) const;

private:
  struct AllocatedAt {
    Address operator()(const Allocation *Entry) const {
      return Entry->Target - Entry->Padding;
    }
  };
  struct DeviceState {
    std::string Name;
    Device Properties;
    MappingTable Table;
    std::vector<const Allocation *> UpdatedGlobals;
  };

  DeviceState &stateOf(int Number) {
    return isNativeDevice(Number) ? NativeDevices[Number] : Devices[Number];
  }
  void remove(const Allocation &Live, const Site *At, std::uint64_t Identity);

  void noteCopy(MappingEventKind What, AddressRange Target, Address Host,
                Allocation *Holder, const Site *At);
  void markDead(Allocation &Mapping, const Site *At);

  std::deque<DeviceState> Devices;
  /// The tables of native devices stay empty.
  std::map<int, DeviceState> NativeDevices;
  NativeAllocations Natives;
  std::map<std::string, int, std::less<>> CpuImages;
  std::vector<std::pair<Allocation *, StackFrame>> Locals;
  std::size_t DanglingCount = 0;
  /// By their device addresses.
  std::multimap<Address, Allocation *> Associations;
  std::uint64_t Epoch = 1, Additions = 0;
  std::map<Address, Allocation> Blocks;
  /// Associations are left out: their memory belongs to a block.
  PackedSet<Allocation *, AllocatedAt> ByTarget;
  /// Only the mappings whose base pointer lies outside them.
  std::map<Address, Allocation *> ByShiftedBase;
  /// Apart, so that short-lived mappings do not push out freed blocks.
  RecentRanges<ReleasedAllocation, HistoryLength> ReleasedMappings;
  RecentRanges<ReleasedAllocation, HistoryLength> ReleasedBlocks;
  RecentRanges<const Site *, HistoryLength> EmptySections;
};

} // namespace ompxray
