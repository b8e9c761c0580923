// A launch of an unknown ABI version is passed on untouched, and said to be.
// REQUIRES: cpu
// RUN: %cc %s -Wl,--wrap=__tgt_target_kernel -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s
// CHECK: not checked: launches with an unknown ABI: kernel argument version 99
// CHECK: NO LAUNCH WAS CHECKED
#include <stdint.h>

// NOLINTBEGIN: the linker's names
int __real___tgt_target_kernel(void *, int64_t, int, int, void *, uint32_t *);

int __wrap___tgt_target_kernel(void *location, int64_t device, int teams,
                               int threads, void *kernel, uint32_t *version) {
  *version = 99;
  return __real___tgt_target_kernel(location, device, teams, threads, kernel,
                                    version);
}
// NOLINTEND

int main(void) {
  int answer = 0;
#pragma omp target map(from : answer)
  answer = 42;
  return answer != 42;
}
