#include "frontends/libomptarget/TaskEvents.h"

#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "runtime/State.h"

namespace ompxray::tasks {
namespace {

/// On the CPU device, a kernel's own regions come through the same callbacks.
bool isInKernel() {
  const RuntimeCall *Open = CallScope::current();
  return Open && Open->construct().KernelStarted;
}

void publishSynchronization(const void *Task, TaskSynchronization::Type Kind) {
  if (!isInKernel())
    runGuarded([=] { publish(TaskSynchronization{Task, Kind}); });
}

Dependence dependenceOf(const ompt_dependence_t &Given) {
  using enum Dependence::Type;
  const Address On = addressOf(Given.variable.ptr);
  // libomp gives omp_all_memory no type of its own on a taskwait.
  if (!On || On == ~Address{0})
    return {0, AllMemory};
  return {On, Given.dependence_type == ompt_dependence_type_in ? In
              : Given.dependence_type == ompt_dependence_type_inoutset
                  ? InOutSet
                  : Out};
}

} // namespace

void onCreate(const ompt_data_t *Parent, const ompt_data_t *Task, int Flags,
              bool HasDependences, bool IsTarget) {
  using enum TaskSpawn::Type;
  // Outside a parallel region, libomp calls every task undeferred.
  TaskSpawn::Type Kind = Deferred;
  if (Flags & ompt_task_taskwait)
    Kind = Wait;
  else if (IsTarget && !(Flags & ompt_task_final))
    Kind = DeferredTarget;
  else if ((Flags & ompt_task_undeferred) && !HasDependences)
    Kind = Undeferred;
  runGuarded([&] { publish(TaskSpawn{Parent, Task, Kind}); });
}

void onDependences(ompt_data_t *Task, const ompt_dependence_t *All, int Count) {
  // Those of a doacross loop are not a task's.
  if (Count < 1 || All->dependence_type == ompt_dependence_type_source ||
      All->dependence_type == ompt_dependence_type_sink)
    return;
  runGuarded([=] {
    std::vector<Dependence> Read;
    std::ranges::transform(std::span(All, Count), std::back_inserter(Read),
                           dependenceOf);
    publish(TaskDependences{Task, Read});
  });
}

void onSchedule(ompt_data_t *Prior, ompt_task_status_t Status, ompt_data_t *) {
  if (Status == ompt_task_complete || Status == ompt_task_cancel ||
      Status == ompt_task_detach)
    runGuarded([Prior] {
      publish(TaskSynchronization{Prior, TaskSynchronization::Type::End});
    });
}

void onImplicitTask(ompt_scope_endpoint_t, ompt_data_t *, ompt_data_t *Task,
                    unsigned, unsigned, int) {
  publishSynchronization(Task, TaskSynchronization::Type::AllChildren);
}

void onSyncRegion(ompt_sync_region_t Kind, ompt_scope_endpoint_t Endpoint,
                  ompt_data_t *, ompt_data_t *Task, const void *) {
  using enum TaskSynchronization::Type;
  // For a taskgroup, and at a barrier's end, libomp names a copy of the task.
  if (Kind == ompt_sync_region_taskgroup)
    publishSynchronization(
        currentTask(), Endpoint == ompt_scope_begin ? GroupBegin : GroupEnd);
  else if (Endpoint == ompt_scope_begin)
    publishSynchronization(Task, AllChildren);
}

} // namespace ompxray::tasks
