// A data region ends while nothing has waited for its nowait kernel. The
// verdict is the same whichever of the two comes first, with no rebuild too.
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status any %ompxray %t 2>&1 | %check
// RUN: %status any %ompxray %t late 2>&1 | %check
// RUN: %status any %t.rebuilt 2>&1 | %check
// RUN: %status any %t.rebuilt late 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
// RUN: %ompxray --show=note %t own 2>&1 | %check --check-prefix=OWN
// RUN: %ompxray --show=note %t own late 2>&1 | %check --check-prefix=OWN

// CHECK: error: data race between constructs [data-race]
// CHECK-NEXT: the nowait kernel at @kernel is given field
// CHECK-NEXT: the directive at @region unmaps it
// CHECK: fix: put a taskwait before
// OWN: note: data race between constructs [data-race]
// OWN: The kernel maps the data itself, so either order may give the same result.
// OWN: no errors or warnings in 1 launch
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  double *field = calloc(64, sizeof *field);
#pragma omp target data map(field[0 : 64]) // @region
  {
    if (argc > 1 && argv[1][0] == 'o') {
#pragma omp target nowait map(field[0 : 64])
      field[3] = 1;
    } else {
#pragma omp target nowait // @kernel
      field[3] = 1;
    }
    if (argv[argc - 1][0] == 'l')
      usleep(100000);
#ifdef FIXED
#pragma omp taskwait
#endif
  }
#pragma omp taskwait
  free(field);
}
