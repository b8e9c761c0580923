// A pointer keeps its section, and a value its unset state, on the way into a
// parallel region. The program has no host versions of its kernels.
// RUN: %rebuild %cc %s -fopenmp-offload-mandatory -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %t 2>&1 | %clean
// RUN: %t.O0 2>&1 | %clean
// RUN: %status 66 %t wrong 2>&1 | %check
// RUN: %status 66 %t.O0 wrong 2>&1 | %check
#include <stdlib.h>

int main(int argc, char **argv) {
  enum { Rows = 8, Columns = 20 };
  const int set = argc > 1 ? Rows - 1 : Rows;
  float *grid = calloc((size_t)Rows * Columns, sizeof *grid), gain[Rows] = {0};
  float out[Rows][Columns];
#pragma omp target teams distribute map(to : grid[0 : (size_t)set * Columns])  \
    map(from : out)
  for (long r = 0; r < Rows; r++) {
    const float *row = grid + r * Columns;
#pragma omp parallel for
    for (int c = 0; c < Columns; c++)
      out[r][c] = row[c]; // @row
  }
  // CHECK: error: kernel reads outside a mapped section [out-of-section]
  // CHECK-NEXT: reads {{grid\[1[45][0-9]\]|byte .* of grid.*}} (4 bytes) at @row

#pragma omp target data map(alloc : gain)
  {
#pragma omp target update to(gain[0 : set])
#pragma omp target teams distribute map(from : out)
    for (int r = 0; r < Rows; r++) {
      float factor = gain[r];
#pragma omp parallel for
      for (int c = 0; c < Columns; c++)
        out[r][c] = factor * (float)c;
    }
  }
  // CHECK: error: host uses uninitialized data from a device [uninitialized-read]
  // CHECK: A kernel computed it from gain[7]
  // CHECK: ompxray: 2 errors in 2 launches
  free(grid);
  return out[Rows - 1][1] > 1;
}
