#include "checks/access/device/CpuKernels.h"

#include "checks/access/Modules.h"
#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "support/RangeMap.h"
#include "support/ThreadLocal.h"
#include "symbols/ThreadStacks.h"

#include <map>
#include <variant>

namespace ompxray::access {

/// A launching thread's stack: the kernel's up to Top, then the host's. Unused
/// while End is 0.
struct LaunchStack {
  std::atomic<Address> Begin, Top, End;
  LaunchStack *const Next;
};

namespace {

/// As many as there have been launches at one time. Kernels read the list with
/// no lock, so it never shrinks.
std::atomic<LaunchStack *> Stacks = nullptr;
std::atomic<unsigned> Launches = 0;

struct HostAllocations {
  RangeMap<std::monostate> Live;
};
/// Spares the kernels of most programs that lock.
std::atomic<bool> HasHostAllocations = false;

/// What hostObjectAt() has returned, by its range. Kernels keep pointers to
/// these, so they go only when none runs.
struct HostSections {
  std::map<std::pair<Address, Address>, layout::Section> Known;
};
std::atomic<bool> HasHostSections = false;
std::atomic<unsigned> RunningKernels = 0;

/// Valid during one launch.
struct Answer {
  AddressRange Range;
  unsigned Launch = 0;
  bool IsHost = false, MayBeKernels = false;
};

/// libomp serves the host and kernels from the same objects, and keeps them for
/// reuse.
bool isLibomps(const HeapObject &Object) {
  return TheHostHeap.isLibompCode(TheHostHeap.allocatorOf(Object.Range.Begin));
}

/// For an object that kernels may use, except where the host has a part of it.
Answer examineShared(AddressRange Object, Address Value) {
  if (!HasHostAllocations)
    return {Object, Launches, false, true};
  const auto All = lockTheOnly<HostAllocations>();
  if (const auto *Hosts = All->Live.firstIn({Value, 1}))
    return {Hosts->Range, Launches, true, false};
  if (All->Live.firstIn(Object)) {
    const auto *Above = All->Live.firstIn({Value, Object.end() - Value});
    Object = {Value, (Above ? Above->Range.Begin : Object.end()) - Value};
  }
  return {Object, Launches, false, true};
}

Answer examine(Address Value) {
  if (const auto Object = TheHostHeap.containing(Value))
    return Object->OnDevice || isLibomps(*Object)
               ? examineShared(Object->Range, Value)
               : Answer{Object->Range, Launches, true, false};
  // Kernels share the globals of system libraries with the host.
  if (const auto Segment = findLoadedSegment(Value))
    return {Segment->Range, Launches, isRebuiltObject(Segment->Bias), true};
  constexpr Address Neighbourhood = 1024;
  return {{Value - Value % Neighbourhood, Neighbourhood},
          Launches,
          false,
          !TheHostHeap.isOn()};
}

/// A kernel may get the address from malloc, once the host has freed it.
bool isStillHosts(AddressRange Object) {
  const auto Now = TheHostHeap.startingAt(Object.Begin);
  return Now && Now->Range == Object && !Now->OnDevice && !isLibomps(*Now);
}

} // namespace

CpuKernel::CpuKernel(Address StackTop) {
  const AddressRange Stack = thisThreadsStack();
  ++Launches;
  if (RunningKernels++ == 0 && HasHostSections)
    lockTheOnly<HostSections>()->Known.clear();
  if (!Stack.contains(StackTop))
    return;
  Own = Stacks;
  while (Own && Own->End != 0)
    Own = Own->Next;
  if (!Own)
    Stacks = Own = new LaunchStack{.Next = Stacks};
  Own->Begin = Stack.Begin;
  Own->Top = StackTop;
  // A thread's own variables lie above its frames.
  const Address Errno = addressOf(&errno);
  Own->End = Stack.contains(Errno) ? Errno : Stack.end();
}

CpuKernel::~CpuKernel() {
  --RunningKernels;
  if (Own)
    Own->End = 0;
}

void addHostAllocation(AddressRange Object) {
  lockTheOnly<HostAllocations>()->Live.assign(Object, {});
  HasHostAllocations = true;
}

void removeHostAllocation(Address Begin) {
  const auto All = lockTheOnly<HostAllocations>();
  if (const auto *Found = All->Live.firstIn({Begin, 1}))
    All->Live.cut(Found->Range);
}

bool isHostMemory(std::uint64_t Value) noexcept {
  for (const LaunchStack *Stack = Stacks; Stack; Stack = Stack->Next)
    if (Value < Stack->End && Value >= Stack->Begin)
      return Value >= Stack->Top && Value < Stack->End;
  struct Answers {
    std::array<Answer, 8> All;
    unsigned Oldest = 0;
  };
  static constinit thread_local Answers OfThread;
  Answers &Recent = OfThread;
  for (Answer &Known : Recent.All)
    if (Known.Range.contains(Value) && Known.Launch == Launches &&
        (!Known.IsHost || isStillHosts(Known.Range)))
      return Known.IsHost;
  const Answer New = examine(Value);
  if (!New.IsHost || isStillHosts(New.Range))
    Recent.All[Recent.Oldest++ % Recent.All.size()] = New;
  return New.IsHost;
}

layout::Section sectionOf(const SharedObject &Object) {
  const AddressRange Range = Object.AsMapping.hostRange();
  return {.Begin = Range.Begin,
          .End = Range.end(),
          .Base = Range.Begin,
          .Use = Object.IsFreed ? layout::Policy::Skip : layout::Policy::Allow,
          .QuietEnd = Object.IsFreed ? 0 : Range.end()};
}

const layout::Section *hostObjectAt(std::uint64_t Value) noexcept {
  struct Found {
    AddressRange Range;
    unsigned Launch = 0;
    const layout::Section *Object = nullptr;
  };
  auto &Recent = ThreadLocal<std::array<Found, 8>>::get();
  static constinit thread_local unsigned Oldest = 0;
  for (const Found &Known : Recent)
    if (Known.Range.contains(Value) && Known.Launch == Launches)
      return Known.Object;
  Found New{{Value, 1}, Launches};
  if (const auto Object = sharedHeapObjectAt(Value)) {
    const layout::Section Bounds = sectionOf(*Object);
    HasHostSections = true;
    New.Range = Object->AsMapping.hostRange();
    New.Object =
        &lockTheOnly<HostSections>()
             ->Known.try_emplace({Bounds.Begin, Bounds.QuietEnd}, Bounds)
             .first->second;
  }
  Recent[Oldest++ % Recent.size()] = New;
  return New.Object;
}

bool mayBeKernelMemory(std::uint64_t Value) noexcept {
  static constinit thread_local Answer Last;
  if (!Last.Range.contains(Value) || Last.Launch != Launches)
    Last = examine(Value);
  return Last.MayBeKernels;
}

} // namespace ompxray::access
