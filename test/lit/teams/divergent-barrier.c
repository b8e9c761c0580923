// A barrier that not all threads reach is reported, and the program goes on.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <omp.h>

#ifdef FIXED
enum { Fixed = 1 };
#else
enum { Fixed = 0 };
#endif

int main(void) {
  // CHECK: warning: only some threads reach a barrier [divergent-barrier]
  // CHECK-NEXT: 40 of the 64 threads of team 0 wait at @some in main
  // CHECK: The others have left the parallel region.
  // CHECK: fix: move the barrier out of the condition or loop
#pragma omp target teams num_teams(3) thread_limit(64)
#pragma omp parallel
  if (Fixed || omp_get_thread_num() < 40) {
#pragma omp barrier // @some
  }

  // CHECK: 1 of the 8 threads of team 0 waits at @first in main
  // CHECK: Others wait at @second.
#pragma omp target parallel num_threads(8)
  if (Fixed || omp_get_thread_num() == 0) {
#pragma omp barrier // @first
  } else {
#pragma omp barrier // @second
  }

  // CHECK: 3 of the 4 threads of team 0 wait at @ordered in main
#pragma omp target parallel num_threads(4)
  if (Fixed || omp_get_thread_num() != 0) {
#pragma omp for ordered schedule(static, 1) // @ordered
    for (int i = 0; i < 100; i++) {
#pragma omp ordered
      {
      }
    }
  }

  // CHECK: error: only some threads reach a barrier
  // CHECK: One of them holds a lock
#pragma omp target
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
      omp_set_lock(&lock);
      if (Fixed)
        omp_unset_lock(&lock);
#pragma omp barrier
      if (!Fixed)
        omp_unset_lock(&lock);
    }
  }
  // CHECK: ompxray: 1 error and 3 warnings in 4 launches
}
