// Without types, words that look like host pointers are reported as a guess.
// RUN: %cxx %s -g0 -o %t.none
// RUN: %cxx %s -g0 -gline-tables-only -o %t.lines
// RUN: %cxx %s -g0 -DFIXED -o %t.fixed
// RUN: %ompxray %t.none 2>&1 | FileCheck %s -DNAME='argument 2'
// RUN: %ompxray %t.lines 2>&1 | FileCheck %s -DNAME=body
// RUN: %ompxray %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
// CHECK: warning: guess: kernel receives a host pointer
// CHECK-NEXT: [[NAME]], offset 8 = 0x
// CHECK: not checked: pointers inside some objects
// CHECK: 1 warning in 2 launches
// FIXED: no errors or warnings in 2 launches
#include "forall.h"
#include "guard.h"
#include <omp.h>

int main() {
  double *storage = new double[8];
#pragma omp target data map(alloc : storage[0 : 8])
  {
    struct {
      long use;
      double *base;
    } view{usePointers, storage};
#ifdef FIXED
    view.base = static_cast<double *>(omp_get_mapped_ptr(storage, 0));
#endif
    forall(8, [view](int i) {
      if (view.use)
        view.base[i] = i;
    });

    // A result buffer may start out with anything in it.
    long results[2] = {reinterpret_cast<long>(storage)};
#pragma omp target
    results[0] = results[1] = 0;
  }
}
