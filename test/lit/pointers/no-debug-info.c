// Without -g a finding has the function, the line and the argument's position.
// RUN: %cc %s -g0 -o %t
// RUN: %ompxray %t 2>&1 | %check --implicit-check-not=hint
#include "guard.h"
#include <stdlib.h>

int main(void) {
  int use = usePointers, *a = malloc(4), *b = malloc(4);
#pragma omp target // @first
  if (use)
    *a = 1;
#pragma omp target map(alloc : b[ : 0]) // @second
  if (use)
    *b = 1;
  free(a);
  free(b);
}

// CHECK: argument 2 = 0x{{.*}}, used with no map clause
// CHECK-NEXT: at line @first of main
// CHECK: ompxray: hint: compile with -g
// CHECK: argument 2 = 0x{{.*}}, a zero-length section
// CHECK-NEXT: at line @second of main
// CHECK: ompxray: 2 warnings in 2 launches
