// A scalar with no clause and no data region is reported once the host reads it
// unchanged, and not if it is only scratch space.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --races=off %t 2>&1 | %check
// RUN: %ompxray --races=off %t.O0 2>&1 | %check
// RUN: %t 2>&1 | grep -F "[lost-firstprivate-write]"
// RUN: %t.fixed 2>&1 | %clean
// CHECK: warning: kernel assigns a private copy of a scalar [lost-firstprivate-write]
// CHECK-NEXT: total is assigned at @summed
// CHECK: The host reads its own copy, unchanged, at @read
// CHECK: fix: add reduction(+: total) to the directive at
// CHECK: ompxray: 1 warning in 3 launches
static volatile double sink;

int main(void) {
  double total = 0, scratch = 0, squares[8];
#ifdef FIXED
#pragma omp target teams distribute parallel for reduction(+ : total)
#else
#pragma omp target teams distribute parallel for
#endif
  for (int i = 0; i < 8; i++)
    total += i; // @summed
  for (int round = 0; round < 2; round++) {
#pragma omp target map(from : squares)
    for (int i = 0; i < 8; i++) {
      scratch = i + round;
      squares[i] = scratch * scratch;
    }
  }
  scratch = squares[2];
  sink = scratch;
  sink = total; // @read
  return 0;
}
