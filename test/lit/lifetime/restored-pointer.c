// A member is reallocated while its struct stays mapped, and an update of the
// struct brings the freed pointer back.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: error: a copy back restores a pointer that was freed [dangling-device-pointer]
// CHECK-NEXT: set.psi was 0x
// CHECK-NEXT: at @update
// CHECK-NEXT: It was attached at @attached
#include <stdlib.h>

static struct {
  int sweeps;
  double *psi;
} set;

int main(void) {
  double *old = set.psi = calloc(300, sizeof *old);
#pragma omp target enter data map(to : set)
#pragma omp target enter data map(to : set.psi[0 : 300]) // @attached
#pragma omp target
  set.sweeps = 1;
#pragma omp target exit data map(release : old[0 : 300])
  double *fresh = set.psi = calloc(900, sizeof *fresh);
  free(old);
#ifdef FIXED
#pragma omp target enter data map(to : set.psi[0 : 900])
#endif
#pragma omp target update from(set) // @update
#ifdef FIXED
#pragma omp target exit data map(release : fresh[0 : 900])
#endif
  free(fresh);
  return 0;
}
