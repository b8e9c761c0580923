// The CUDA driver vouches for memory that OpenMP did not allocate.
// REQUIRES: nvidia
// RUN: %cc %s %link-ompxray %cuda-runtime -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: ompxray: no errors or warnings in 3 launches{{$}}
#include <assert.h>
#include <cuda_runtime_api.h>
#include <omp.h>
#include <ompxray.h>

static ompx_pointer_kind_t kindOf(const void *pointer) {
  ompx_pointer_info_t info = {sizeof info};
  assert(ompx_query_pointer(pointer, 0, &info) == 0);
  return info.kind;
}

int main(void) {
  int *device = NULL, *managed = NULL, *pinned = NULL;
  cudaMalloc((void **)&device, 64);
  cudaMallocManaged((void **)&managed, 64, cudaMemAttachGlobal);
  cudaMallocHost((void **)&pinned, 64);
  assert(kindOf(device + 3) == OMPX_POINTER_DEVICE);
  assert(kindOf(managed) == OMPX_POINTER_MANAGED);
  assert(kindOf(pinned) == OMPX_POINTER_PINNED);
  *managed = *pinned = 1;
#pragma omp target
  *device = *managed + *pinned;
#pragma omp target is_device_ptr(device, managed)
  *managed = *device;

  // The driver may hand out again what OpenMP has given back to it.
  const size_t large = 8 << 20;
  omp_target_free(omp_target_alloc(large, 0), 0);
  cudaMalloc((void **)&device, large);
#pragma omp target
  *device = 1;
  return *managed != 2;
}
