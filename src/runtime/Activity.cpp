#include "runtime/Activity.h"

#include "runtime/PendingTasks.h"
#include "runtime/State.h"
#include "support/ThreadLocal.h"

namespace ompxray {
namespace {

std::atomic<int> OpenLaunches = 0;

struct Thread;

struct Registry {
  std::vector<const Thread *> Threads;
  std::optional<Activity> DeferredKernel;
};

Guarded<Registry> &registry() {
  static auto *const All = new Guarded<Registry>;
  return *All;
}

struct Thread {
  Thread() : Stack(state().Ctx.Stacks.addThisThread()) {
    registry().lock()->Threads.push_back(this);
  }
  ~Thread() {
    std::erase(registry().lock()->Threads, this);
    state().Ctx.Stacks.remove(Stack);
    state().Ctx.Tables.lock()->threadEnded(Stack);
    forgetTaskFrames(Stack);
  }

  AddressRange Stack;
  std::atomic<const Activity *> Current = nullptr;
};

} // namespace

ActivityScope::ActivityScope(const Activity &Current)
    : Slot(ThreadLocal<Thread>::get().Current),
      Outer(Slot.load(std::memory_order_relaxed)) {
  Slot.store(&Current, std::memory_order_release);
}

ActivityScope::~ActivityScope() {
  if (Slot.load(std::memory_order_relaxed)->KernelStarted)
    OpenLaunches.fetch_sub(1, std::memory_order_relaxed);
  Slot.store(Outer, std::memory_order_release);
}

AddressRange registerThisThread() { return ThreadLocal<Thread>::get().Stack; }

bool isInsideOpenMp() {
  const Thread *This = ThreadLocal<Thread>::peek();
  return This && This->Current.load(std::memory_order_relaxed);
}

void markKernelStarted(Activity &Current) {
  if (!std::exchange(Current.KernelStarted, true))
    OpenLaunches.fetch_add(1, std::memory_order_relaxed);
}

bool mayExplainSignal() { return isInsideOpenMp() || OpenLaunches != 0; }

void rememberDeferredKernel(const Activity &Launched) {
  const auto All = registry().lock();
  All->DeferredKernel = Launched;
  All->DeferredKernel->Deferred = true;
}

std::optional<Activity> activityToBlame() {
  const Thread *This = ThreadLocal<Thread>::peek();
  const Activity *Own = This ? This->Current.load() : nullptr;
  if (Own && Own->KernelStarted)
    return *Own;
  const auto All = registry().lock();
  if (Own && !Own->L.Where)
    return All->DeferredKernel;
  if (Own)
    return *Own;
  // On the CPU device a kernel's teams run on other threads.
  for (const Thread *Other : All->Threads)
    if (const Activity *Running = Other->Current.load();
        Running && Running->KernelStarted && Running->L.On.IsCpu)
      return *Running;
  return std::nullopt;
}

} // namespace ompxray
