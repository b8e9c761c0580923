// exit() unloads the image of the kernel that called it. A finding that is
// worded afterwards must not walk the stack into that code.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: %status 3 %ompxray %t 2>&1 | %clean
// RUN: %status 3 %t.rebuilt 2>&1 | %clean
#include <stdlib.h>

int main(void) {
  double *cells = calloc(64, sizeof *cells);
#pragma omp target map(cells[0 : 64])
  if (cells[0] == 0)
    exit(3);
  free(cells);
}
