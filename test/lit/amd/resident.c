// A pointer inside an object that was mapped earlier is read from the GPU.
// UNSUPPORTED: zero-copy
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check --implicit-check-not='not checked'
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: [unmapped-member]
// CHECK-NEXT: grid.cells = 0x
// CHECK-NEXT: at @launch
#include "guard.h"
#include <stdlib.h>

struct Grid {
  int count;
  double *cells;
};

int main(void) {
  struct Grid grid = {8, calloc(8, sizeof(double))};
#pragma omp target enter data map(to : grid)
#ifdef FIXED
#pragma omp target enter data map(to : grid.cells[0 : 8])
#endif
  const int uses = usePointers;
#pragma omp target // @launch
  if (uses)
    grid.cells[0] = grid.count;
#pragma omp target exit data map(delete : grid.cells[0 : 8], grid)
}
