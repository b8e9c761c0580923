#include "access/CpuKernels.h"

#include "access/Modules.h"
#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "symbols/ThreadStacks.h"

#include <variant>

namespace ompxray::access {
namespace {

/// A launching thread's stack: the kernel's up to Top, then the host's. Unused
/// while End is 0.
struct LaunchStack {
  std::atomic<Address> Begin, Top, End;
};

/// Further launches at one time go without the check of their stacks.
constexpr unsigned MaxStacks = 64;
std::array<LaunchStack, MaxStacks> Stacks;
std::atomic<unsigned> StacksEverUsed = 0, Launches = 0;

/// Valid during one launch.
struct Answer {
  AddressRange Range;
  unsigned Launch = 0;
  bool IsHost = false, MayBeKernels = false;
};

Answer examine(Address Value) {
  if (const auto Object = TheHostHeap.containing(Value))
    return {Object->Range, Launches, !Object->OnDevice, Object->OnDevice};
  // Kernels share the globals of system libraries with the host.
  if (const auto Segment = findLoadedSegment(Value))
    return {Segment->Range, Launches, isRebuiltObject(Segment->Bias), true};
  constexpr Address Neighbourhood = 1024;
  return {{Value - Value % Neighbourhood, Neighbourhood},
          Launches,
          false,
          !TheHostHeap.isOn()};
}

} // namespace

CpuKernel::CpuKernel(Address StackTop) : Slot(MaxStacks) {
  const AddressRange Stack = thisThreadsStack();

  ++Launches;
  if (Stack.contains(StackTop))
    Slot = std::ranges::find_if(
               Stacks, [](const LaunchStack &Next) { return Next.End == 0; }) -
           Stacks.begin();
  if (Slot == MaxStacks)
    return;
  Stacks[Slot].Begin = Stack.Begin;
  Stacks[Slot].Top = StackTop;
  // A thread's own variables lie above its frames.
  const Address Errno = addressOf(&errno);
  Stacks[Slot].End = Stack.contains(Errno) ? Errno : Stack.end();
  StacksEverUsed = std::max(StacksEverUsed.load(), Slot + 1);
}

CpuKernel::~CpuKernel() {

  if (Slot != MaxStacks)
    Stacks[Slot].End = 0;
}

bool isHostMemory(std::uint64_t Value) noexcept {
  for (const LaunchStack &Stack : std::span(Stacks).first(StacksEverUsed))
    if (Value < Stack.End && Value >= Stack.Begin)
      return Value >= Stack.Top && Value < Stack.End;
  static constinit thread_local std::array<Answer, 8> Recent;
  static constinit thread_local unsigned Oldest = 0;
  for (const Answer &Known : Recent)
    if (Known.Range.contains(Value) && Known.Launch == Launches)
      return false;
  const Answer New = examine(Value);
  // The kernel may get this address from malloc, once the host has freed it.
  if (!New.IsHost)
    Recent[Oldest++ % Recent.size()] = New;
  return New.IsHost;
}

bool mayBeKernelMemory(std::uint64_t Value) noexcept {
  static constinit thread_local Answer Last;
  if (!Last.Range.contains(Value) || Last.Launch != Launches)
    Last = examine(Value);
  return Last.MayBeKernels;
}

} // namespace ompxray::access
