// No number of scalars, lost results or library calls pushes out an earlier
// one.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdio.h>

#ifdef FIXED
#define KIND tofrom
#else
#define KIND to
#endif
enum { Many = 1100, Rows = 24, Width = 2048 };
static int results[Many][16], rows[Rows][Width];
static volatile int sink;

static void sumAtDepth(int depth) {
  int sum = 0;
#ifdef FIXED
#pragma omp target map(sum)
#else
#pragma omp target
#endif
  sum += 1;
  if (depth < Many)
    sumAtDepth(depth + 1);
  if (depth == 0)
    sink = sum; // @sum
}

int main(void) {
  // CHECK: [lost-firstprivate-write]
  // CHECK: The host reads its own copy, unchanged, at @sum
  sumAtDepth(0);

  // CHECK: [stale-host-read]
  // CHECK-NEXT: at @result
  for (int i = 0; i < Many; i++) {
    int *own = results[i];
#pragma omp target map(KIND : own[0 : 16])
    own[0] = 1;
  }
  sink = results[0][0]; // @result

  // CHECK: [stale-device-read]
  // CHECK-NEXT: at @row
  int first = 0;
#pragma omp target data map(to : rows)
  {
    for (int i = 0; i < Rows; i++)
      sscanf("7", "%d", &rows[i][0]);
#ifdef FIXED
#pragma omp target update to(rows)
#endif
#pragma omp target map(first)
    first = rows[0][0]; // @row
  }
  sink = first;
  // CHECK: ompxray: 3 warnings in
}
