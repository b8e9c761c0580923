// HSA tells what an address is, in a program that has no HIP. So memory from
// its own allocator is accepted, and a host address that no allocator knows is
// not excused.
// UNSUPPORTED: zero-copy
// RUN: %cc %s %link-ompxray -ldl -o %t
// RUN: %cc %s %link-ompxray -ldl -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
// CHECK-NEXT: cells = 0x
// CHECK-NEXT: launched on device 0 (gfx{{.*}}) at @launch
// CHECK: ompxray: 1 warning in 1 launch
#include "guard.h"
#include <assert.h>
#include <dlfcn.h>
#include <hsa/hsa_ext_amd.h>
#include <omp.h>
#include <ompxray.h>
#include <sys/mman.h>

#define HSA(Name) ((__typeof__(Name) *)dlsym(RTLD_DEFAULT, #Name))

static hsa_status_t allocateIn(hsa_amd_memory_pool_t pool, void *block) {
  return HSA(hsa_amd_memory_pool_allocate)(pool, 4096, 0, block) ==
                 HSA_STATUS_SUCCESS
             ? HSA_STATUS_INFO_BREAK
             : HSA_STATUS_SUCCESS;
}

/// From the agent that owns Sibling.
static int *allocateLike(void *sibling) {
  hsa_amd_pointer_info_t info = {sizeof info};
  HSA(hsa_amd_pointer_info)(sibling, &info, 0, 0, 0);
  int *block = 0;
  HSA(hsa_amd_agent_iterate_memory_pools)(info.agentOwner, allocateIn, &block);
  return block;
}

void *llvm_omp_target_alloc_host(size_t, int);

static ompx_pointer_info_t query(const void *address) {
  ompx_pointer_info_t info = {sizeof info};
  ompx_query_pointer(address, 0, &info);
  return info;
}

int main(void) {
  int *cells = allocateLike(omp_target_alloc(8, 0));
  assert(query(cells + 5).kind == OMPX_POINTER_DEVICE);
  assert(query(allocateLike(llvm_omp_target_alloc_host(8, 0))).kind ==
         OMPX_POINTER_PINNED);
#ifndef FIXED
  cells = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(cells, 4096, PROT_READ | PROT_WRITE);
#endif
#pragma omp target is_device_ptr(cells) // @launch
  if (usePointers)
    cells[0] = 1;
}
