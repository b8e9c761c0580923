// The timeline has lifetimes, transfers, kernels, memory in use and findings.
// Two processes can share its file.
// RUN: %cc %s -o %t
// RUN: %ompxray --trace=%t.json sh -c '%t; %t'
// RUN: python3 %S/../Inputs/list_trace.py %t.json | %check
// CHECK: M | process_name | device 0 ({{.+}}), process {{[0-9]+}}
// CHECK-NEXT: b | device block | at {{.*}} | 8
// CHECK-NEXT: C | memory in use | 8
// CHECK-NEXT: b | cells[0:4] | at @data | 16
// CHECK-NEXT: C | memory in use | 24
// CHECK-NEXT: B | cells[0:4] to device | at @data | 16
// CHECK-NEXT: E
// CHECK-NEXT: i | unmapped-zero-length-section: stray | kernel receives a host pointer
// CHECK: B | target region in main at @launch
// CHECK-NEXT: E
// CHECK-NEXT: B | cells[0:4] from device | at @data | 16
// CHECK-NEXT: E
// CHECK-NEXT: e | cells[0:4]
// CHECK-NEXT: C | memory in use | 8
// CHECK-NEXT: e | device block
// CHECK-NEXT: C | memory in use | 0
// CHECK-NEXT: M | process_name
#include "guard.h"
#include <omp.h>

int main(void) {
  int use = usePointers, cells[16] = {0}, *stray = cells + 8;
  void *leaked = omp_target_alloc(8, 0);
#pragma omp target data map(cells[0 : 4]) // @data
#pragma omp target                        // @launch
  if (use)
    *stray = 1;
  return !leaked;
}
