// One call into the runtime, from our wrapper's entry to its return. It joins
// the call's intent (items, names) with the outcome that OMPT reports, and
// publishes both.
#pragma once

#include "CpuDevice.h"
#include "frontends/libomptarget/Catalog.h"
#include "frontends/libomptarget/abi/CountReplay.h"
#include "model/HostHeap.h"
#include "runtime/Threads.h"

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
class RuntimeCall {
public:
  explicit RuntimeCall(unsigned Depth) : Current{.Depth = Depth} {}

  /// Copies the items, which the runtime changes in place.
  void open(const CallSite &Call, const abi::MapArrays &Arrays,
            LaunchShape Shape = {});
  /// For libgomp, whose front end has put its items into this form. MapArrays
  /// is as in Construct.
  void open(const Site &Where, std::span<const RawMapItem> Given,
            Address MapArrays, LaunchShape Shape);
  /// For a launch whose arguments we cannot read: its events are ignored.
  void openOpaque();

  // The events of the call, in their order.
  void deviceChosen(int DeviceNumber);
  void componentPushed(RawMapItem Component, bool IsFirst);
  void allocated(Address Source, AddressRange Allocated);
  void transferring(const Transfer &Copy);
  /// Returns CopyFromDevice::StartsQueue.
  bool queueCopyBack(const CopyBack &Copy);
  /// Whether the latest copy back had to wait for a GPU's kernel.
  bool isFirstCopyBehindKernel() const {
    return KernelIsQueued && !Current.L.On.IsCpu &&
           Current.CopiesBack.size() == CopiesWaitedFor + 1;
  }
  void kernelStarting();
  /// libomp has started a league, or a team of threads, for the kernel.
  void membersStarted(bool AreTeams, unsigned Count);
  void kernelSubmitted();
  /// The runtime has waited for what it queued, as it does before it deletes a
  /// mapping.
  void waited();
  void close();

  /// Null for an opaque call.
  const Site *site() const { return Current.L.Where; }
  /// For Allocation::CreatedThrough.
  const Site *siteWithCallers() const;
  const Construct &construct() const { return Current; }
  bool isReplaying() const { return Current.HasDevice; }

  /// The image's runtime reads and writes it while the kernel runs.
  layout::CpuLaunch OnCpu;

private:
  void collectItems(bool WithBarePointers);
  bool needsDecoding() const;
  void publishArguments();
  void endLaunch();
  void noteOutcomes(DeviceTables &Tables);

  Construct Current;
  std::vector<RawMapItem> Items;
  /// The latest directives of this thread, which spare it the catalog's lock.
  struct Recent {
    CallSite Call;
    const DirectiveInfo *Found = nullptr;
    unsigned Generation = 0;
    bool HasLaunched = false;
  };
  std::array<Recent, 32> RecentDirectives;
  Recent *Directive = nullptr;

  /// Empty sections that mappers pushed; they follow Items as arguments.
  std::vector<RawMapItem> EmptyComponents;
  const RawMapItem *MapperOwner = nullptr;
  RawMapItem LatestComponent;
  CountReplay Replay;

  LaunchShape Shape;
  bool IsCounted = false;
  /// LaunchEnd, and the Wait that ends the kernel, are still to be published.
  bool LaunchIsOpen = false, KernelIsQueued = false;
  /// How many of Current.CopiesBack an earlier Wait has had.
  std::size_t CopiesWaitedFor = 0;
  /// Where the compiler put the items' sizes.
  Address Sizes = 0;
};

/// Makes a RuntimeCall the calling thread's current one. Scopes nest: a finding
/// callback may use the runtime, and a helper thread may switch tasks.
class CallScope {
public:
  CallScope();
  ~CallScope();

  RuntimeCall *operator->() const { return &Open; }

  /// Null outside our wrappers.
  static RuntimeCall *current();

private:
  RuntimeCall &Open;
  ConstructScope Visible;
  HostHeap::RuntimeScope Allocating;
};

} // namespace ompxray
