// Under unified shared memory, kernels are checked against the host's objects.
// REQUIRES: cpu && !sanitized
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %ompxray --access=all --fail-unchecked=on %t.fixed 2>&1 | %clean
#include <stdlib.h>

#pragma omp requires unified_shared_memory

#ifdef FIXED
enum { Fixed = 1 };
#else
enum { Fixed = 0 };
#endif
enum { N = 100 };

int main(void) {
  int *cells = calloc(N, sizeof *cells), *spare = calloc(N, sizeof *spare);
  int **rows = &spare, counts[2] = {0};

  // CHECK: error: {{.*}} [out-of-section]
  // CHECK-NEXT: cells[100] (4 bytes) at @beyond
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N + !Fixed; i++)
    cells[i] = i; // @beyond

  // CHECK: error: {{.*}} [out-of-section]
  // CHECK-NEXT: at @row
#pragma omp target
  rows[0][N - Fixed] = 1; // @row

  // CHECK: error: data race
  // CHECK-NEXT: counts[{{[01]}}] at @race
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
#ifdef FIXED
#pragma omp atomic
#endif
    counts[i % 2] += cells[i]; // @race

  // CHECK: error: kernel writes freed memory [dangling-device-pointer]
  if (!Fixed)
    free(cells);
#pragma omp target
  cells[1] = 0; // NOLINT(clang-analyzer-unix.Malloc)
  // CHECK: ompxray: 4 errors in 4 launches
}
