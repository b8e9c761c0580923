// Sections that leave a heap object, a global or a local; a pool stays quiet.
// RUN: %cc %s -o %t
// RUN: %cc %s -O0 -o %t.O0
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %status 66 %ompxray %t.O0 2>&1 | %check
// RUN: %status 66 %ompxray --halt-on=error %t 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: %ompxray --show=note %t.fixed 2>&1 | %clean
#include <stdlib.h>

#ifdef FIXED
static volatile int extra = 0;
#else
static volatile int extra = 1;
#endif

static double table[10];

__attribute__((noinline)) static void fill(int *values, int n) {
#pragma omp target map(alloc : values[0 : n])
  values[0] = 1;
}

int main(void) {
  int n = 100 + extra, first = 10, end = extra ? 100 : 90, bins[100];
  double *heap = malloc(100 * sizeof *heap);
#pragma omp target map(alloc : heap[0 : n]) // @heap
  heap[0] = 1;
  // CHECK: error: section runs outside its object [map-overruns-object]
  // CHECK-NEXT: heap[0:n] is 808 bytes at 0x
  // CHECK-NEXT: at @heap in main
  // CHECK-NEXT: It ends 8 bytes past the end of a heap object of 800 bytes.
  // EARLY: 1 error in 1 launch
#pragma omp target map(alloc : heap[first : end])
  heap[first] = 1;
  // CHECK: fix: a section is [first:length], not [first:end]; write heap[first:end - first]
#pragma omp target map(alloc : table[0 : n - 90])
  table[0] = 1;
  // CHECK: 8 bytes past the end of a global of 80 bytes
#pragma omp target data map(alloc : bins[0 : n])
  end = 0;
  // CHECK: bins[0:n] is 404 bytes
  // CHECK: 4 bytes past the end of a local variable of 400 bytes
  fill(bins, n);
  // CHECK: values[0:n] is 404 bytes
  // CHECK: a local variable of 400 bytes

  int rows[n][8];
#pragma omp target map(alloc : rows[0 : n])
  rows[0][0] = 1;

  int *pool = malloc(1 << 20);
  fill(pool + 100000, n);
  free(pool);
  free(heap);
  // CHECK: ompxray: 5 errors in 6 launches
  return end;
}
