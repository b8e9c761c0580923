#include "runtime/Threads.h"

#include "runtime/State.h"
#include "support/ThreadLocal.h"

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
  // A GPU reports a nowait kernel's fault to whichever call comes next.
  if (!Current.WaitsForKernel)
    All.DeferredKernel.lock()->emplace(Current).IsEarlierLaunch = true;
}

bool mayExplainSignal() {
  return isInsideOpenMp() || state().Threads.OpenLaunches != 0;
}

std::optional<Construct> constructToBlame() {
  ThreadRegistry &All = state().Threads;
  const ThreadRecord *This = ThreadLocal<ThreadRecord>::peek();
  if (const Construct *Own = This ? This->Current.load() : nullptr)
    return Own->L.Where ? *Own : *All.DeferredKernel.lock();
  // On the CPU device a kernel's teams run on other threads.
  const auto Records = All.Records.lock();
  for (const ThreadRecord *Other : *Records)
    if (const Construct *Running = Other->Current.load();
        Running && Running->KernelStarted && Running->L.On.IsCpu)
      return *Running;
  return std::nullopt;
}

} // namespace ompxray
