// Uses of device data that nothing has set. Copies carry the state along.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O3 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status 66 %t.O0 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// RUN: %ompxray --access=bounds %t 2>&1 | FileCheck %s --check-prefix=BOUNDS
// BOUNDS: not checked: stale and uninitialized data: the access option is bounds
// BOUNDS-NEXT: no errors or warnings in 6 launches
#include <string.h>

#ifdef FIXED
static volatile int known = 16;
#else
static volatile int known = 8;
#endif

static volatile long sink;

int main(void) {
  const int set = known, n = 16;
  long tally[16] = {0}, spare[16] = {0}, copy[16], bulk[16], sum = 0;
#pragma omp target data map(alloc : tally, spare, copy, bulk) // @alloc
  {
#pragma omp target update to(tally[0 : set], spare[0 : set])
#pragma omp target
    for (int i = 0; i < n; i++)
      copy[i] = tally[i]; // @copy
#pragma omp target
    memcpy(bulk, copy, 12 * sizeof *copy);

#pragma omp target map(sum)
    if (bulk[7] + bulk[9] > 0) { // @copied
#pragma omp atomic
      sum++;
    }
    // CHECK: error: kernel uses uninitialized data [uninitialized-read]
    // CHECK-NEXT: reads bulk[9] (8 bytes) at @copied in main
    // CHECK: A kernel brought it there from tally[{{8|9}}], at @copy
    // CHECK: No copy and no kernel has set this part of tally (128 bytes), mapped at @alloc.

#pragma omp target map(to : spare) // @present
#pragma omp atomic
    spare[15]++; // @atomic
    // CHECK: updates spare[15] (8 bytes) at @atomic
    // CHECK: It was NOT copied at @present, as it was present.
    // CHECK: fix: write map(to: spare) in place of map(alloc: spare) at @alloc
  }

  long half[16];
#pragma omp target teams distribute parallel for map(from : half) // @from
  for (int i = 0; i < set; i++)
    half[i] = i;
  memcpy(copy, half, sizeof half);
  sink = half[7] + 1;
#pragma omp target
  ;
  for (int i = 0; i < n; i++)
    sum += half[i]; // @host
  sink = sum;       // @used
  // CHECK: error: host uses uninitialized data from a device [uninitialized-read]
  // CHECK-NEXT: the host reads half[8] at @host in main
  // CHECK-NEXT: The value, or a result of it, is used at @used.
  // CHECK-NEXT: It was overwritten at @from by a copy from device 0
  // CHECK: ompxray: 3 errors in 6 launches
}
