// A loop maps the same input again and again, and kernels change it. Only a
// rebuild shows whether they need the copies.
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --waste=on %t 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %ompxray --waste=on %t.rebuilt 2>&1 | FileCheck %s --check-prefix=REBUILT
// RUN: %ompxray --waste=on %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
// FIXED: ompxray: no wasted transfers or allocations were found
// FIXED: ompxray: no errors or warnings in 8 launches{{$}}
#include <assert.h>

enum { N = 1 << 14 };
static double input[N], scratch[N];

// PLAIN-DAG: 7 896.0 KiB input {{.*}} [repeated-allocation]{{[[:space:]]+}}the same data is allocated and sent again and again: {{.*}}; unless it is scratch space, send it anew with target update
// PLAIN-DAG: 7 896.0 KiB scratch {{.*}} [repeated-allocation]{{[[:space:]]+}}the same data is allocated and sent again and again

// REBUILT-DAG: 7 896.0 KiB input {{.*}} [repeated-allocation]{{[[:space:]]+}}the same data is allocated again and again: {{.*}}; send it anew each time, with target update
// REBUILT-DAG: 8 1.0 MiB scratch {{.*}} [unused-transfer]
int main(void) {
#ifdef FIXED
#pragma omp target data map(alloc : input, scratch)
#endif
  for (int step = 0; step < 8; step++) {
    double sum = 0;
#ifdef FIXED
#pragma omp target update to(input)
#endif
#pragma omp target map(to : input, scratch) map(sum)
    for (int i = 0; i < N; i++) {
      scratch[i] = input[i] += 1;
      sum += scratch[i];
    }
    assert(sum == N);
  }
}
