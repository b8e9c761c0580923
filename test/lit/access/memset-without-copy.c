// omp_target_memset changes the device's data also if it makes no copy. The
// library here is a test double for a runtime that fills in place.
// REQUIRES: cpu
// RUN: %build %clang -DDOUBLE -shared -fPIC %s -o %t.so
// RUN: %rebuild %cc %s %t.so -o %t
// RUN: %rebuild %cc %s %t.so -DFIXED -o %t.fixed
// RUN: %ompxray --show=note %t 2>&1 | %check
// RUN: %ompxray --show=note %t.fixed 2>&1 | %clean
#ifdef DOUBLE
#include <string.h>

void *omp_target_memset(void *target, int value, size_t size, int device) {
  return memset(target, value, size);
}
#else
#include <omp.h>

int main(void) {
  int tally[32] = {0}, sum = 0;
#pragma omp target data map(to : tally)
  {
    tally[1] = tally[30] = 9;
#ifdef FIXED
    omp_target_memset(omp_get_mapped_ptr(tally, 0), 0, sizeof tally, 0);
#else
    omp_target_memset(omp_get_mapped_ptr(tally, 0), 0, sizeof tally / 2, 0);
#endif
    // CHECK-NOT: tally[1]
    // CHECK: [stale-device-read]
    // CHECK-NEXT: reads tally[30]
#pragma omp target map(sum)
    {
      sum += tally[1];
      sum += tally[30];
    }
  }
  return sum;
}
#endif
