// The host reads the destination of an asynchronous copy without waiting.
// REQUIRES: !thread-sanitizer
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// CHECK: warning: host reads a result before it has arrived [stale-host-read]
// CHECK-NEXT: the host reads answer[0] at @read
// CHECK-NEXT: The asynchronous copy at @copy had not finished
#include <omp.h>
#include <stdlib.h>

static volatile int sink;

int main(void) {
  const int host = omp_get_initial_device();
  int *answer = calloc(1, sizeof *answer), *block = omp_target_alloc(4, 0);
#pragma omp target is_device_ptr(block)
  *block = 42;
  omp_target_memcpy_async(answer, block, 4, 0, 0, host, 0, 0, NULL); // @copy
#ifdef FIXED
#pragma omp taskwait
#endif
  sink = answer[0]; // @read
#pragma omp taskwait
  omp_target_free(block, 0);
  free(answer);
  return 0;
}
