// An OMPT tool that prints what it hears. With NEWER it takes the EMI forms,
// and with DECLINE it backs out after setting its callbacks.
#define _GNU_SOURCE // NOLINT: for dladdr
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdio.h>
#include <string.h>

static const char *fileOf(const void *code) {
  Dl_info info;
  return dladdr(code, &info) ? strrchr(info.dli_fname, '/') : "?";
}

static void onDevice(int number, const char *type, ompt_device_t *device,
                     ompt_function_lookup_t lookup, const char *text) {
  printf("device %d\n", number);
}

static void onParallel(ompt_data_t *task, const ompt_frame_t *frame,
                       ompt_data_t *region, unsigned threads, int flags,
                       const void *code) {
  printf("parallel %u\n", threads);
}

static void onTask(ompt_data_t *parent, const ompt_frame_t *frame,
                   ompt_data_t *task, int flags, int dependences,
                   const void *code) {
  puts("task");
}

#ifdef NEWER
static void onTarget(ompt_target_t kind, ompt_scope_endpoint_t end, int device,
                     ompt_data_t *task, ompt_data_t *targetTask,
                     ompt_data_t *region, const void *code) {
  if (end == ompt_scope_begin)
    region->value = 7;
  printf("target %d %d from %s\n", kind, end, fileOf(code));
}

static void onData(ompt_scope_endpoint_t end, ompt_data_t *targetTask,
                   ompt_data_t *region, ompt_id_t *id,
                   ompt_target_data_op_t kind, void *source, int from,
                   void *destination, int to, size_t bytes, const void *code) {
  printf("data %d %d of %zu in %d from %s\n", kind, end, bytes,
         (int)region->value, fileOf(code));
}

static void onSubmit(ompt_scope_endpoint_t end, ompt_data_t *region,
                     ompt_id_t *id, unsigned teams) {
  printf("submit %d in %d\n", end, (int)region->value);
}
#define FORM(event) ompt_callback_##event##_emi
#else
static ompt_id_t current;

static void onTarget(ompt_target_t kind, ompt_scope_endpoint_t end, int device,
                     ompt_data_t *task, ompt_id_t region, const void *code) {
  current = region;
  printf("target %d %d from %s\n", kind, end, fileOf(code));
}

static void onData(ompt_id_t region, ompt_id_t id, ompt_target_data_op_t kind,
                   void *source, int from, void *destination, int to,
                   size_t bytes, const void *code) {
  printf("data %d of %zu, ids %d from %s\n", kind, bytes,
         region == current && id != region, fileOf(code));
}

static void onSubmit(ompt_id_t region, ompt_id_t id, unsigned teams) {
  printf("submit, ids %d\n", region == current && id != region);
}
#define FORM(event) ompt_callback_##event
#endif

static int initialize(ompt_function_lookup_t lookup, int host,
                      ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  set(ompt_callback_device_initialize, (ompt_callback_t)onDevice);
  set(ompt_callback_parallel_begin, (ompt_callback_t)onParallel);
  set(ompt_callback_task_create, (ompt_callback_t)onTask);
  set(FORM(target), (ompt_callback_t)onTarget);
  set(FORM(target_data_op), (ompt_callback_t)onData);
  printf("set %d\n", set(FORM(target_submit), (ompt_callback_t)onSubmit));
#ifdef DECLINE
  return 0;
#else
  return 1;
#endif
}

static void finalize(ompt_data_t *data) { puts("finalize"); }

// NOLINTNEXTLINE: OpenMP's name
ompt_start_tool_result_t *ompt_start_tool(unsigned version,
                                          const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize};
  return &tool;
}
