// A warning about some data does not hide a later error about the same data.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %status 66 %ompxray %t 2>&1 | FileCheck %s
// CHECK: warning: new data inherits the device copy of earlier data
// CHECK: error: new data inherits the device copy of earlier data
#include <stdlib.h>

int main(void) {
  double *old = calloc(64, sizeof *old);
#pragma omp target enter data map(to : old[0 : 64])
  free(old);
  double *fresh = malloc(64 * sizeof *fresh);
#pragma omp target
  fresh[0] = 1;
#pragma omp target map(tofrom : fresh[0 : 64])
  fresh[1] = 2;
}
