// Turns what OMPT says about the host's tasks into events.
//
// The tasks' dependences come from wrappers instead. For a tool that asks OMPT
// for those, libomp writes past an array when a construct without nowait has an
// inoutset or mutexinoutset item.
#pragma once

#include "frontends/libomptarget/abi/Ompt.h"
#include "support/Address.h"

namespace ompxray::tasks {

/// False until the program defers a construct or detaches a task, so that its
/// other uses of OpenMP cost next to nothing.
bool areFollowed();

/// TaskData is empty unless the task is of a nowait construct or routine.
void onCreate(const ompt_data_t *Parent, const ompt_data_t *Task, int Flags,
              bool HasDependences, AddressRange TaskData);

// OMPT's callbacks of these names.
void onSchedule(ompt_data_t *Prior, ompt_task_status_t Status, ompt_data_t *);
void onImplicitTask(ompt_scope_endpoint_t, ompt_data_t *, ompt_data_t *Task,
                    unsigned, unsigned, int);
void onSyncRegion(ompt_sync_region_t Kind, ompt_scope_endpoint_t Endpoint,
                  ompt_data_t *, ompt_data_t *Task, const void *);

} // namespace ompxray::tasks
