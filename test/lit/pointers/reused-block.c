// The CPU device gives a freed block back to malloc, which may pass it on to
// the runtime itself. The program's pointer still dangles. Blocks of many sizes
// make sure that one suits what the runtime allocates for the launch.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 %ompxray %t 2>&1 | %check
#include "guard.h"
#include <omp.h>

int main(void) {
  const int use = usePointers;
  for (int size = 8; size <= 1024; size += 8) {
    char *block = omp_target_alloc(size, 0);
    omp_target_free(block, 0);
#pragma omp target is_device_ptr(block)
    if (use)
      block[0] = 1;
  }
}

// CHECK: warning: kernel receives freed device memory [dangling-device-pointer]
// CHECK: ompxray: 128 times: block at {{.*}} [dangling-device-pointer]
// CHECK-NEXT: ompxray: 1 warning in 128 launches
