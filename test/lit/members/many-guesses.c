// The summary says when a launch has guessed at as many untyped objects as it
// will.
// RUN: %cc %s -g0 -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefix=FEW --implicit-check-not=limit
// RUN: %ompxray %t more 2>&1 | FileCheck %s
// FEW: no errors or warnings in 64 launches
// CHECK: not checked: pointers beyond a limit: in {{.*}}, objects after the first 64
// CHECK: no errors or warnings in 65 launches
static long rows[65][4];

int main(int count, char **words) {
#pragma omp target data map(to : rows)
  for (int i = 0; i < 63 + count; i++) {
    long *row = rows[i];
#pragma omp target
    row[0] = 1;
  }
}
