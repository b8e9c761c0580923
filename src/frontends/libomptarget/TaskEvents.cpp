#include "frontends/libomptarget/TaskEvents.h"

#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "runtime/State.h"

namespace ompxray::tasks {
namespace {

constinit std::atomic<bool> AreFollowed = false;

/// On the CPU device, a kernel's own regions come through the same callbacks.
bool isInKernel() {
  const RuntimeCall *Open = CallScope::current();
  return Open && Open->construct().KernelStarted;
}

void publishSynchronization(const void *Task, TaskSynchronization::Type Kind) {
  if (areFollowed() && !isInKernel())
    runGuarded([=] { publish(TaskSynchronization{Task, Kind}); });
}

Dependence dependenceOf(const DependInfo &Item) {
  using enum Dependence::Type;
  if ((Item.Flags & DependInfo::AllMemory) || Item.Begin == ~Address{0})
    return {0, AllMemory};
  return {Item.Begin, Item.Flags == DependInfo::In         ? In
                      : Item.Flags == DependInfo::InOutSet ? InOutSet
                                                           : Out};
}

/// The clauses of the task that this thread is handing to libomp, which creates
/// it before it does anything else.
struct DependClauses {
  std::span<const DependInfo> Items, NoAliasItems;
  bool IsTaskwaitWithNowait = false;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local DependClauses Pending;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool IsNextDetached =
    false;

void expectTask(OMPXRAY_DEPENDENCE_PARAMETERS, bool IsTaskwaitWithNowait) {
  Pending = {{Items, static_cast<std::size_t>(Count)},
             {NoAliasItems, static_cast<std::size_t>(NoAliasCount)},
             IsTaskwaitWithNowait};
}

void publishDependences(const void *Task, const DependClauses &Clauses) {
  std::vector<Dependence> All;
  for (const auto Items : {Clauses.Items, Clauses.NoAliasItems})
    for (const DependInfo &Item : Items)
      // libomp ignores an item with a null address too.
      if (Item.Begin || (Item.Flags & DependInfo::AllMemory))
        All.push_back(dependenceOf(Item));
  if (!All.empty())
    publish(TaskDependences{Task, All});
}

} // namespace

bool areFollowed() { return AreFollowed.load(std::memory_order_relaxed); }

void onCreate(const ompt_data_t *Parent, const ompt_data_t *Task, int Flags,
              bool HasDependences, AddressRange TaskData) {
  using enum TaskSpawn::Type;
  const DependClauses Clauses = std::exchange(Pending, {});
  const bool IsTarget = TaskData.Size != 0,
             IsDetached = std::exchange(IsNextDetached, false);
  if (!areFollowed() && !IsTarget && !IsDetached)
    return;
  if (!areFollowed())
    AreFollowed = true;
  // Outside a parallel region, libomp calls every task undeferred.
  TaskSpawn::Type Kind = Deferred;
  if (Flags & ompt_task_taskwait)
    Kind = Clauses.IsTaskwaitWithNowait ? Deferred : Wait;
  else if (IsTarget && !(Flags & ompt_task_final))
    Kind = DeferredTarget;
  else if ((Flags & ompt_task_undeferred) && !HasDependences)
    Kind = Undeferred;
  runGuarded([&] {
    const std::shared_ptr<const void> Unawaited =
        Kind == DeferredTarget ? std::make_shared<char>() : nullptr;
    publish(TaskSpawn{Parent, Task, Kind, IsDetached, Unawaited});
    if (HasDependences)
      publishDependences(Task, Clauses);
    // OpenMP makes that an empty deferred task, although libomp waits.
    if (Clauses.IsTaskwaitWithNowait && (Flags & ompt_task_taskwait))
      publish(TaskSynchronization{Task, TaskSynchronization::Type::End});
    if (IsTarget) {
      registerThisThread();
      publish(TaskCreate{TaskData, Unawaited});
    }
  });
}

void onSchedule(ompt_data_t *Prior, ompt_task_status_t Status, ompt_data_t *) {
  if (areFollowed() &&
      (Status == ompt_task_complete || Status == ompt_task_cancel ||
       Status == ompt_task_detach))
    runGuarded([Prior] {
      publish(TaskSynchronization{Prior, TaskSynchronization::Type::End});
    });
}

void onImplicitTask(ompt_scope_endpoint_t Endpoint, ompt_data_t *,
                    ompt_data_t *Task, unsigned Members, unsigned, int Flags) {
  if (Endpoint == ompt_scope_begin && isInKernel())
    CallScope::current()->membersStarted(Flags & ompt_task_initial, Members);
  publishSynchronization(Task, TaskSynchronization::Type::AllChildren);
}

void onSyncRegion(ompt_sync_region_t Kind, ompt_scope_endpoint_t Endpoint,
                  ompt_data_t *, ompt_data_t *Task, const void *) {
  using enum TaskSynchronization::Type;
  if (!areFollowed())
    return;
  // For a taskgroup, and at a barrier's end, libomp names a copy of the task.
  if (Kind == ompt_sync_region_taskgroup)
    publishSynchronization(
        currentTask(), Endpoint == ompt_scope_begin ? GroupBegin : GroupEnd);
  else if (Endpoint == ompt_scope_begin)
    publishSynchronization(Task, AllChildren);
}

} // namespace ompxray::tasks

std::int32_t __kmpc_omp_task_with_deps(ompxray::abi::Ident *Location,
                                       std::int32_t Thread, void *Task,
                                       OMPXRAY_DEPENDENCE_PARAMETERS) {
  ompxray::tasks::expectTask(Count, Items, NoAliasCount, NoAliasItems, false);
  return ompxray::real::__kmpc_omp_task_with_deps(
      Location, Thread, Task, Count, Items, NoAliasCount, NoAliasItems);
}

void *__kmpc_task_allow_completion_event(ompxray::abi::Ident *Location,
                                         std::int32_t Thread, void *Task) {
  ompxray::tasks::IsNextDetached = true;
  return ompxray::real::__kmpc_task_allow_completion_event(Location, Thread,
                                                           Task);
}

void __kmpc_omp_wait_deps(ompxray::abi::Ident *Location, std::int32_t Thread,
                          OMPXRAY_DEPENDENCE_PARAMETERS) {
  ompxray::tasks::expectTask(Count, Items, NoAliasCount, NoAliasItems, false);
  ompxray::real::__kmpc_omp_wait_deps(Location, Thread, Count, Items,
                                      NoAliasCount, NoAliasItems);
}

void __kmpc_omp_taskwait_deps_51(ompxray::abi::Ident *Location,
                                 std::int32_t Thread,
                                 OMPXRAY_DEPENDENCE_PARAMETERS,
                                 std::int32_t HasNowait) {
  ompxray::tasks::expectTask(Count, Items, NoAliasCount, NoAliasItems,
                             HasNowait != 0);
  ompxray::real::__kmpc_omp_taskwait_deps_51(
      Location, Thread, Count, Items, NoAliasCount, NoAliasItems, HasNowait);
}
