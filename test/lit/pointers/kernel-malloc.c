// What a kernel allocates is device memory, and what the host
// allocates afterwards is not.
// The test double of HSA gives kernels the host's malloc.
// UNSUPPORTED: double
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %ompxray %t host 2>&1 | FileCheck %s
// CHECK: [not-a-device-pointer]
// CHECK-NEXT: block = 0x
#include <stdlib.h>

int main(int argc, char **argv) {
  int *block = NULL;
#pragma omp target map(from : block)
  block = malloc(64);
  if (argc > 1)
    block = malloc(64);
#pragma omp target is_device_ptr(block)
  if (argc == 1)
    free(block);
}
