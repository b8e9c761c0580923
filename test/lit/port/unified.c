// A program that has relied on unified memory no longer does, unless some of
// its data cannot be mapped.
// RUN: %port %s -- %rebuild %cc | FileCheck %s
// RUN: %port %s -- %rebuild %cc -DROWS | FileCheck %s --check-prefix=ROWS --implicit-check-not=#pragma
// ROWS: the program still requires unified shared memory
// ROWS: {{^}}status 1
#include <stdio.h>
#include <stdlib.h>

// CHECK: -#pragma omp requires unified_shared_memory
#pragma omp requires unified_shared_memory

static void show(const long *values) {
  // The update must not come before this.
#pragma omp taskwait
  // CHECK: +#pragma omp target update from(values[3:1])
  printf("%ld\n", values[3]);
}

int main(int count, char **arguments) {
  const int n = 1000 * count;
  long *values = calloc(n, sizeof *values), sum = 0;
  // CHECK: +#pragma omp target enter data map(to: values[0:n])
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for nowait depend(inout : n)
    for (int i = 0; i < n; i++)
      values[i] += i;
    show(values);
  }
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    depend(inout : n)
  for (int i = 0; i < n; i++)
    sum += values[i];
  // CHECK-NEXT: +#pragma omp taskwait
  // CHECK-NEXT: +#pragma omp target exit data map(release: values[0:n])
  printf("%ld\n", sum);
#ifdef ROWS
  long *rows[2] = {values, values + 1};
  if (count > 1) {
#pragma omp target
    rows[count - 1][0] = 1;
  }
#endif
}
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
