// Unified shared memory is clean where the GPU has it, and named where not.
// REQUIRES: nvidia
// RUN: %cc %s %cuda-runtime -o %t
// RUN: %status any %ompxray %t > %t.out 2>&1
// RUN: FileCheck %s --check-prefix=$(head -n 1 %t.out) < %t.out
// WITH: no errors or warnings in 1 launch
// WITHOUT: values = 0x
// WITHOUT: this GPU cannot read host memory
// WITHOUT: [kernel-fault]
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp requires unified_shared_memory

int main(void) {
  int pageable = 0, *values = calloc(4, sizeof *values);
  cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0);
  fprintf(stderr, pageable ? "WITH\n" : "WITHOUT\n");
#pragma omp target
  values[0] = 1;
  return values[0] != 1;
}
