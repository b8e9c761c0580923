// Clauses that promise a device address, given a host one.
// With zero-copy, LLVM 19 makes this program's pointers null.
// UNSUPPORTED: zero-copy
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check --check-prefixes=CHECK,%if before-llvm22 %{NULL%} %else %{HOST%}
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "guard.h"
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void increment(double *shift) {
  int use = usePointers;
#pragma omp target is_device_ptr(shift) // @launch
  if (use)
    shift[0] += 1;
}

int main(void) {
  double *levels = calloc(8, sizeof *levels), *rhs = calloc(8, sizeof *rhs);
#pragma omp target data map(tofrom : levels[0 : 8]) // @mapped
#ifdef FIXED
  increment(omp_get_mapped_ptr(levels, omp_get_default_device()));
#pragma omp target data map(to : rhs[0 : 8])
#else
  increment(levels);
#endif
#pragma omp target data use_device_ptr(rhs) // @use
  fprintf(stderr, "the region saw %s\n", rhs ? "an address" : "null");
  return levels[0] != usePointers;
}

// CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
// CHECK-NEXT: shift = 0x
// CHECK-NEXT: at @launch in increment
// CHECK: It is a host address: the start of levels[0:8] (64 bytes), mapped at @mapped on device 0.
// CHECK: fix: pass omp_get_mapped_ptr(shift, omp_get_default_device())
// CHECK: warning: use_device_ptr finds no mapping [not-a-device-pointer]
// CHECK-NEXT: rhs = 0x
// CHECK-NEXT: at @use in main
// NULL: the pointer is null inside the region
// NULL: the region saw null
// HOST: it keeps that value inside the region
// HOST: the region saw an address
// CHECK: ompxray: 2 warnings in 1 launch
