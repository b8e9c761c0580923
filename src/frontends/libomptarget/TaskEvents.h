// Turns what OMPT says about the host's tasks into events, for races=on.
//
// The tasks' dependences come from wrappers instead. For a tool that asks OMPT
// for those, libomp writes past an array when a construct without nowait has an
// inoutset or mutexinoutset item.
#pragma once

#include <omp-tools.h>

namespace ompxray::tasks {

/// IsTarget says that it was allocated for a nowait construct or routine.
void onCreate(const ompt_data_t *Parent, const ompt_data_t *Task, int Flags,
              bool HasDependences, bool IsTarget);

// OMPT's callbacks of these names.
void onSchedule(ompt_data_t *Prior, ompt_task_status_t Status, ompt_data_t *);
void onImplicitTask(ompt_scope_endpoint_t, ompt_data_t *, ompt_data_t *Task,
                    unsigned, unsigned, int);
void onSyncRegion(ompt_sync_region_t Kind, ompt_scope_endpoint_t Endpoint,
                  ompt_data_t *, ompt_data_t *Task, const void *);

} // namespace ompxray::tasks
