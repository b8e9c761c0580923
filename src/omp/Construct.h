// One call into the runtime, from our wrapper's entry to its return. It joins
// the call's intent (items, names) with the outcome that OMPT reports.
#pragma once

#include "access/LaunchAccessState.h"
#include "checks/Directives.h"
#include "model/HostHeap.h"
#include "omp/Catalog.h"
#include "omp/CountReplay.h"
#include "runtime/Activity.h"

namespace ompxray {

/// What a launch says besides its items.
struct LaunchShape {
  std::uint64_t TripCount = 0;
  /// 0 leaves the number to the runtime; -1 is a region with no parallelism.
  std::int32_t Teams = 0;
  bool NoWait = false;
  /// The frame of our wrapper.
  Address StackTop = 0;
};

/// Objects are reused, so that a repeated construct allocates nothing.
class Construct {
public:
  /// Copies the items, which the runtime changes in place.
  void open(const CallSite &Call, const abi::MapArrays &Arrays,
            LaunchShape Shape = {});
  /// For a launch whose arguments we cannot read: its events are ignored.
  void openOpaque();

  // The events of the call, in their order.
  void deviceChosen(int DeviceNumber);
  void componentPushed(RawMapItem Component, bool IsFirst);
  void allocated(Address Source, AddressRange Allocated);
  void transferring(const Transfer &Copy);
  void copyingBack(int DeviceNumber, AddressRange Target, Address Destination);
  void kernelStarting();
  void kernelSubmitted();
  /// Before the runtime deletes a mapping.
  void settle();
  void close();

  /// Null for an opaque call.
  const Site *site() const { return Current.L.Where; }
  const Activity &activity() const { return Current; }
  bool isReplaying() const { return HasDevice && site() != nullptr; }

private:
  void collectClauses(bool WithBarePointers);
  void inspectClauses(std::span<const MapItem> Judged, Survey Seen);
  bool needsDecoding() const;
  void decodeAndInspect();
  void endKernelOnTimeline();
  void noteOutcomes(DeviceTables &Tables);

  Activity Current;
  std::vector<RawMapItem> Items;
  /// The latest directives of this thread, which spare it the catalog's lock.
  struct Recent {
    CallSite Call;
    const DirectiveInfo *Found = nullptr;
    unsigned Generation = 0;
  };
  std::array<Recent, 32> RecentDirectives;
  std::vector<MapItem> OwnClauses;
  bool MapsNewData = false;
  /// Empty sections that mappers pushed; they follow Items as arguments.
  std::vector<RawMapItem> EmptyComponents;
  const RawMapItem *MapperOwner = nullptr;
  CountReplay Replay;
  access::LaunchAccessState Accesses;
  LaunchShape Shape;
  bool HasDevice = false;
  bool IsCounted = false;
  bool KernelIsOnTimeline = false;
  /// Where the compiler put these two arrays.
  Address Sizes = 0, Begins = 0;
};

/// Makes a Construct the calling thread's current one. Scopes nest: a finding
/// callback may use the runtime, and a helper thread may switch tasks.
class ConstructScope {
public:
  ConstructScope();
  ~ConstructScope();

  Construct *operator->() const { return &Open; }

  /// Null outside our wrappers.
  static Construct *current();

private:
  Construct &Open;
  ActivityScope Visible;
  HostHeap::RuntimeScope Allocating;
};

} // namespace ompxray
