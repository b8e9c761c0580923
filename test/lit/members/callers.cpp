// One directive, reached from two places, is counted for each.
// RUN: %cxx %s -O0 -o %t.O0
// RUN: %cxx %s -O2 -o %t.O2
// RUN: %ompxray --json=%t.json %t.O0 2>&1 | %check
// RUN: %ompxray %t.O2 2>&1 | %check
// RUN: %json %t.json | %check --check-prefix=JSON
#include "guard.h"

__attribute__((always_inline)) static inline void scale(double *x, int use) {
#pragma omp target // @launch
  if (use)
    x[0] *= 2;
}

int main(int argc, char **) {
  double *a = new double[2], *b = new double[2];
  for (int round = 0; round < argc + 1; round++)
    scale(a, usePointers); // @first
  for (int round = 0; round < argc + 2; round++)
    scale(b, usePointers); // @second
}

// CHECK: at @launch in scale
// CHECK-NEXT: called from main at @first
// CHECK: called from main at @second
// CHECK: 2 times: x at @launch, called at @first
// CHECK: 3 times: x at @launch, called at @second
// CHECK: 2 warnings in 5 launches
// JSON: related=[launched @launch in scale, called-from @first in main]
