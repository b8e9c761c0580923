#include "omp/Tasks.h"

#include "model/HostHeap.h"
#include "omp/EntryPoints.h"
#include "runtime/PendingTasks.h"
#include "runtime/State.h"

#include <utility>

using namespace ompxray;

namespace {

[[gnu::tls_model(
    "initial-exec")]] constinit thread_local AddressRange Unsubmitted;

} // namespace

void *__kmpc_omp_target_task_alloc(abi::Ident *Location, std::int32_t Thread,
                                   std::int32_t Flags, std::size_t Size,
                                   std::size_t SharedSize, void *Entry,
                                   std::int64_t Device) {
  void *Task = real::__kmpc_omp_target_task_alloc(Location, Thread, Flags, Size,
                                                  SharedSize, Entry, Device);
  Unsubmitted = {addressOf(Task), Size};
  return Task;
}

void ompxray::taskSubmitted() {
  const AddressRange Task = std::exchange(Unsubmitted, {});
  if (Task.Size && TheHostHeap.isOn())
    runGuarded([Task] { taskCreated(Task); });
}
