// A pointer that is null when it is not wanted keeps its section when it is.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdlib.h>

enum { Rows = 64, Columns = 100 };
#ifdef FIXED
enum { Mapped = Rows, IsGuarded = 1 };
#else
enum { Mapped = Rows / 2, IsGuarded = 0 };
#endif

__attribute__((noinline)) static void forecast(double *all, int rows,
                                               int wanted, int written) {
#pragma omp target teams distribute parallel for map(all[0 : Mapped * Columns])
  for (int row = 0; row < rows; row++) {
    // Or the optimizer would take it that null is never chosen.
    volatile double *own = wanted ? all + (long)row * wanted : NULL;
    for (int column = 0; column < written; column++)
      own[column] = row; // @write
  }
}

int main(int argc, char **argv) {
  (void)argv;
  double *all = calloc((size_t)Rows * Columns, sizeof *all);
  forecast(all, Rows, argc * Columns, argc * Columns);
  forecast(all, 1, argc - 1, argc - IsGuarded);
  free(all);
}

// CHECK: error: kernel writes outside a mapped section [out-of-section]
// CHECK-NEXT: all[{{[0-9]+}}] {{.*}} at @write
// CHECK: error: kernel writes through a null pointer
// CHECK: ompxray: 2 errors in 2 launches
