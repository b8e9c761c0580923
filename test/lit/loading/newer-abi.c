// A launch with an unknown ABI version or map bit is passed on untouched, and
// said to be.
// REQUIRES: cpu
// RUN: %cc %s -Wl,--wrap=__tgt_target_kernel -o %t
// RUN: %status 66 %ompxray %t 2>&1 | FileCheck %s
// CHECK: not checked: launches with an unknown ABI: kernel argument version 99
// CHECK: NO LAUNCH WAS CHECKED
// RUN: %status 66 %ompxray --waste=on %t large 2>&1 | FileCheck %s --check-prefix=WASTE --implicit-check-not=unused-
// WASTE: not checked: waste: the launches that were not checked may need any copy
// RUN: %cc %s -DMAP_BIT -Wl,--wrap=__tgt_target_kernel -o %t.bit
// RUN: %ompxray %t.bit 2>&1 | FileCheck %s --check-prefix=BIT
// BIT: not checked: reference counts: map type bits 0x100000 are newer than this ompxray
// BIT-NEXT: no errors or warnings in 1 launch
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN: the linker's names
int __real___tgt_target_kernel(void *, int64_t, int, int, void *, uint32_t *);

int __wrap___tgt_target_kernel(void *location, int64_t device, int teams,
                               int threads, void *kernel, uint32_t *version) {
#ifdef MAP_BIT
  int64_t **types = (int64_t **)version + 4, changed[2];
  memcpy(changed, *types, version[1] * sizeof *changed);
  changed[0] |= 0x100000;
  *types = changed;
#else
  *version = 99;
#endif
  return __real___tgt_target_kernel(location, device, teams, threads, kernel,
                                    version);
}
// NOLINTEND

int main(int argc, char **argv) {
  static char input[1 << 17];
  int answer = 0;
#pragma omp target data map(to : input) if (argc > 1)
#pragma omp target map(from : answer)
  answer = 42;
  return answer != 42;
}
