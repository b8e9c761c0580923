// No check before the launch can see a pointer that is packed into an integer.
// On a GPU the kernel faults, and the report still arrives.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdint.h>
#include <stdlib.h>

int main(void) {
  int *cells = calloc(64, sizeof *cells), sum = 0;
#pragma omp target data map(to : cells[0 : 64])
  {
    uintptr_t packed = ~(uintptr_t)cells;
#ifdef FIXED
#pragma omp target data use_device_ptr(cells)
    packed = ~(uintptr_t)cells;
#endif
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < 64; i++)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      sum += ((int *)~packed)[i]; // @read
  }
  // CHECK: error: kernel reads host memory [host-memory-access]
  // CHECK-NEXT: at @read in main
  // CHECK: It is a host address: {{.*}} cells[0:64] (256 bytes)
  // CHECK: ompxray: 1 error in 1 launch
  free(cells);
  return sum;
}
