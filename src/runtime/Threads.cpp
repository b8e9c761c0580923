#include "runtime/Threads.h"

#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"

#include <cstring>

namespace ompxray {

struct ThreadRecord {
  ThreadRecord() {
    state().Stacks.add(Stack);
    state().Threads.Records.lock()->push_back(this);
  }
  ~ThreadRecord() {
    std::erase(*state().Threads.Records.lock(), this);
    runGuarded([this] { publish(ThreadEnd{Stack}); });
  }

  AddressRange Stack = thisThreadsStack();
  std::atomic<const Construct *> Current = nullptr;
};

ConstructScope::ConstructScope(const Construct &Current)
    : Slot(ThreadLocal<ThreadRecord>::get().Current),
      Outer(Slot.load(std::memory_order_relaxed)) {
  Slot.store(&Current, std::memory_order_release);
}

ConstructScope::~ConstructScope() {
  if (Slot.load(std::memory_order_relaxed)->KernelStarted)
    state().Threads.OpenLaunches.fetch_sub(1, std::memory_order_relaxed);
  Slot.store(Outer, std::memory_order_release);
}

AddressRange registerThisThread() {
  return ThreadLocal<ThreadRecord>::get().Stack;
}

bool isInsideOpenMp() {
  const ThreadRecord *This = ThreadLocal<ThreadRecord>::peek();
  return This && This->Current.load(std::memory_order_relaxed);
}

void markKernelStarted(Construct &Current) {
  ThreadRegistry &All = state().Threads;
  if (!std::exchange(Current.KernelStarted, true))
    All.OpenLaunches.fetch_add(1, std::memory_order_relaxed);
  state().Report.noteNews(CheckedLaunch);
  if (Current.L.On.IsCpu)
    All.RanCpuKernel.store(true, std::memory_order_relaxed);
  if (Current.L.On.Api == Vendor::Hip)
    All.RanAmdKernel.store(true, std::memory_order_relaxed);
  // A GPU reports a nowait kernel's fault to whichever call comes next.
  if (!Current.WaitsForKernel)
    All.DeferredKernel.lock()->emplace(Current).IsEarlierLaunch = true;
}

bool mayExplainSignal(int Signal) {
  return isInsideOpenMp() || state().Threads.OpenLaunches != 0 ||
         (Signal == SIGABRT && state().Threads.RanAmdKernel);
}

/// Whether HSA's runtime has started this thread.
static bool isThreadOfHsa() {
  const std::vector<Address> Stack = currentStack();
  const auto Outermost =
      std::find_if(Stack.rbegin(), Stack.rend(), [](Address Code) {
        return Code && !isInSystemLibrary(Code);
      });
  const auto Segment =
      Outermost == Stack.rend() ? std::nullopt : findLoadedSegment(*Outermost);
  return Segment && std::strstr(Segment->Path, "/libhsa-runtime64.");
}

std::optional<Construct> constructToBlame() {
  ThreadRegistry &All = state().Threads;
  const ThreadRecord *This = ThreadLocal<ThreadRecord>::peek();
  if (const Construct *Own = This ? This->Current.load() : nullptr)
    return Own->L.Where ? *Own : *All.DeferredKernel.lock();
  // On the CPU device a kernel's teams run on other threads. An AMD GPU's fault
  // goes to a thread of HSA's, which aborts at once.
  const bool IsGpuFault = All.RanAmdKernel && isThreadOfHsa();
  for (const auto Records = All.Records.lock();
       const ThreadRecord *Other : *Records)
    if (const Construct *Running = Other->Current.load();
        Running && Running->KernelStarted && Running->L.On.IsCpu != IsGpuFault)
      return *Running;
  return IsGpuFault ? *All.DeferredKernel.lock() : std::nullopt;
}

} // namespace ompxray
