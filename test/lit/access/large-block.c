// A large block on the CPU device takes memory only where it is used, and is
// uninitialized all the same.
// REQUIRES: cpu
// UNSUPPORTED: sanitized || emulated
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <omp.h>
#include <sys/resource.h>

enum { Bytes = 1 << 30, Middle = Bytes / 2 / sizeof(int) };

int main(void) {
  int *pool = omp_target_alloc(Bytes, 0);
#pragma omp target is_device_ptr(pool)
  {
    volatile int *own = pool;
    own[0] = own[Middle - 1] = 1;
#ifdef FIXED
    own[Middle] = 1;
#endif
    // CHECK: [uninitialized-read]
    // CHECK-NEXT: at @read
    if (own[Middle] == own[Middle - 1]) // @read
      own[0] = 2;
  }
  omp_target_free(pool, 0);
  struct rusage used;
  getrusage(RUSAGE_SELF, &used);
  assert(used.ru_maxrss < Bytes / 2 / 1024);
  // CHECK: ompxray: 1 error in 1 launch
}
