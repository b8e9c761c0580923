// Edits that order the host, or an exit directive, after a nowait kernel.
// RUN: %mend %rebuild %cc | FileCheck %s --match-full-lines
#include <stdlib.h>
#include <unistd.h>

static int readsEarly(void) {
  static int late[4];
#pragma omp target nowait map(tofrom : late)
  late[0] = 1;
  // CHECK: +#pragma omp taskwait
  const int seen = late[0];
#pragma omp taskwait
  return seen;
}

static int leavesEarly(int n) {
  int *field = calloc(n, sizeof *field), gate = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp target enter data map(to : field[0 : n])
#pragma omp task depend(out : gate)
    usleep(300000);
#pragma omp target nowait depend(inout : gate)
    field[0] = 1;
    // CHECK: +#pragma omp target exit data map(from : field[0 : n]) depend(in: gate)
#pragma omp target exit data map(from : field[0 : n])
#pragma omp taskwait
  }
  const int seen = field[0];
  free(field);
  return seen;
}

// CHECK: ompxray: no errors or warnings in 2 launches
int main(void) { return readsEarly() + leavesEarly(8) != 2; }
