// What we use of OMPT, under the names that OpenMP 5.1 gives it, so that the
// library builds without LLVM's headers. test/vendor holds it against them.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming,performance-enum-size)
namespace ompxray {

enum ompt_callbacks_t : int {
  ompt_callback_task_create = 5,
  ompt_callback_task_schedule = 6,
  ompt_callback_implicit_task = 7,
  ompt_callback_target = 8,
  ompt_callback_target_data_op = 9,
  ompt_callback_target_submit = 10,
  ompt_callback_device_initialize = 12,
  ompt_callback_device_finalize = 13,
  ompt_callback_device_load = 14,
  ompt_callback_sync_region = 23,
  ompt_callback_target_emi = 33,
  ompt_callback_target_data_op_emi = 34,
  ompt_callback_target_submit_emi = 35,
};
enum ompt_set_result_t : int { ompt_set_always = 5 };
enum ompt_scope_endpoint_t : int { ompt_scope_begin = 1, ompt_scope_end = 2 };
enum ompt_sync_region_t : int { ompt_sync_region_taskgroup = 6 };
enum ompt_target_t : int {};
enum ompt_target_data_op_t : int {
  ompt_target_data_alloc = 1,
  ompt_target_data_transfer_to_device = 2,
  ompt_target_data_transfer_from_device = 3,
  ompt_target_data_delete = 4,
};
enum ompt_task_flag_t : int {
  ompt_task_initial = 1 << 0,
  ompt_task_taskwait = 1 << 4,
  ompt_task_undeferred = 1 << 27,
  ompt_task_final = 1 << 29,
};
enum ompt_task_status_t : int {
  ompt_task_complete = 1,
  ompt_task_cancel = 3,
  ompt_task_detach = 4,
};

using ompt_id_t = std::uint64_t;
using ompt_device_t = void;
struct ompt_frame_t;
struct ompt_data_t {
  std::uint64_t value;
};

using ompt_callback_t = void (*)();
using ompt_interface_fn_t = void (*)();
using ompt_function_lookup_t = ompt_interface_fn_t (*)(const char *);
using ompt_set_callback_t = ompt_set_result_t (*)(ompt_callbacks_t,
                                                  ompt_callback_t);
using ompt_get_callback_t = int (*)(ompt_callbacks_t, ompt_callback_t *);
using ompt_get_task_info_t = int (*)(int, int *, ompt_data_t **,
                                     ompt_frame_t **, ompt_data_t **, int *);

struct ompt_start_tool_result_t {
  int (*initialize)(ompt_function_lookup_t, int, ompt_data_t *);
  void (*finalize)(ompt_data_t *);
  ompt_data_t tool_data;
};

#define OMPXRAY_CALLBACK(Event, ...)                                           \
  using ompt_callback_##Event##_t = void (*)(__VA_ARGS__)
OMPXRAY_CALLBACK(task_create, ompt_data_t *, const ompt_frame_t *,
                 ompt_data_t *, int, int, const void *);
OMPXRAY_CALLBACK(task_schedule, ompt_data_t *, ompt_task_status_t,
                 ompt_data_t *);
OMPXRAY_CALLBACK(implicit_task, ompt_scope_endpoint_t, ompt_data_t *,
                 ompt_data_t *, unsigned, unsigned, int);
OMPXRAY_CALLBACK(sync_region, ompt_sync_region_t, ompt_scope_endpoint_t,
                 ompt_data_t *, ompt_data_t *, const void *);
OMPXRAY_CALLBACK(device_initialize, int, const char *, ompt_device_t *,
                 ompt_function_lookup_t, const char *);
OMPXRAY_CALLBACK(device_finalize, int);
OMPXRAY_CALLBACK(device_load, int, const char *, std::int64_t, void *,
                 std::size_t, void *, void *, std::uint64_t);
OMPXRAY_CALLBACK(target, ompt_target_t, ompt_scope_endpoint_t, int,
                 ompt_data_t *, ompt_id_t, const void *);
OMPXRAY_CALLBACK(target_emi, ompt_target_t, ompt_scope_endpoint_t, int,
                 ompt_data_t *, ompt_data_t *, ompt_data_t *, const void *);
OMPXRAY_CALLBACK(target_data_op, ompt_id_t, ompt_id_t, ompt_target_data_op_t,
                 void *, int, void *, int, std::size_t, const void *);
OMPXRAY_CALLBACK(target_data_op_emi, ompt_scope_endpoint_t, ompt_data_t *,
                 ompt_data_t *, ompt_id_t *, ompt_target_data_op_t, void *, int,
                 void *, int, std::size_t, const void *);
OMPXRAY_CALLBACK(target_submit, ompt_id_t, ompt_id_t, unsigned);
OMPXRAY_CALLBACK(target_submit_emi, ompt_scope_endpoint_t, ompt_data_t *,
                 ompt_id_t *, unsigned);
#undef OMPXRAY_CALLBACK

} // namespace ompxray
// NOLINTEND(readability-identifier-naming,performance-enum-size)
