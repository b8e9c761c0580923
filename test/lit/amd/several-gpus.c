// OpenMP's second device is HSA's third GPU, since the program has no image for
// the one between. Each knows its own memory from the other's.
// REQUIRES: double && !zero-copy
// RUN: %cc %s %link-ompxray -o %t
// RUN: env HSA_DOUBLE_GPUS=gfx90a,gfx1036,gfx90a %t 2>&1 | %clean
#include <assert.h>
#include <dlfcn.h>
#include <hsa/hsa_ext_amd.h>
#include <omp.h>
#include <ompxray.h>

static ompx_pointer_kind_t kindOn(int device, const void *address) {
  ompx_pointer_info_t info = {sizeof info};
  ompx_query_pointer(address, device, &info);
  return info.kind;
}

int main(void) {
  assert(omp_get_num_devices() == 2);
  for (int device = 0; device < 2; device++) {
#pragma omp target device(device)
    ;
  }
  __typeof__(hsa_amd_memory_pool_allocate) *allocate =
      dlsym(RTLD_DEFAULT, "hsa_amd_memory_pool_allocate");
  // The double's handles of the first and the third GPU's pools.
  void *first, *third;
  allocate((hsa_amd_memory_pool_t){4}, 64, 0, &first);
  allocate((hsa_amd_memory_pool_t){8}, 64, 0, &third);
  assert(kindOn(0, first) == OMPX_POINTER_DEVICE);
  assert(kindOn(1, third) == OMPX_POINTER_DEVICE);
  assert(kindOn(0, third) == OMPX_POINTER_OTHER_DEVICE);
  assert(kindOn(1, first) == OMPX_POINTER_OTHER_DEVICE);
}
