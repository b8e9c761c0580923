// A kernel with no arguments can still reach a host pointer, through a global.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --json=%t.json %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: [unmapped-member]
// CHECK-NEXT: cells = 0x{{.*}} a declare target global
// CHECK-NEXT: at @launch
// CHECK: ompxray: 1 warning in 1 launch
#include <stdlib.h>

#pragma omp declare target
double *cells;
volatile int uses;
#pragma omp end declare target

int main(void) {
  cells = calloc(64, sizeof *cells);
#pragma omp target update to(cells)
#ifdef FIXED
#pragma omp target enter data map(to : cells[0 : 64])
#endif
#pragma omp target // @launch
  if (uses)
    cells[0] = 1;
}
