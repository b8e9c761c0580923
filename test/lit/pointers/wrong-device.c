// Data that is mapped or allocated on another device than the kernel's.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <omp.h>

int main(void) {
#ifdef FIXED
  int runner = 2;
#else
  int runner = 1;
#endif
  double storage[8] = {0}, *field = storage;
  double *scratch = omp_target_alloc(64, 2);             // @alloc
#pragma omp target data device(2) map(to : field[0 : 8]) // @mapped
#pragma omp target device(runner) is_device_ptr(scratch)
  scratch[0] = field[0];
  omp_target_free(scratch, 2);
}

// CHECK: warning: kernel receives data of another device [wrong-device]
// CHECK-NEXT: scratch = 0x
// CHECK-NEXT: launched on device 1
// CHECK-NEXT: It is memory of device 2: the start of a block of 64 bytes from omp_target_alloc at @alloc.
// CHECK: [wrong-device]
// CHECK-NEXT: field = 0x
// CHECK: mapped at @mapped on device 2.
// CHECK: fix: add device(2) to the directive
// CHECK: ompxray: 2 warnings in 1 launch
