// Without room for its shadow, a mapping still has its bounds checked.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// qemu ignores a limit on memory.
// UNSUPPORTED: emulated
// RUN: %rebuild %cc %s -o %t
// RUN: %status 66 %t 2>&1 | FileCheck %s
// RUN: (ulimit -v 8000000; %status 66 %t) 2>&1 | FileCheck %s --check-prefixes=CHECK,HOST
// CHECK: writes big[1073741824] (1 byte)
// HOST: not checked: stale data, and the host's reads: 48 TiB of address space could not be reserved
// CHECK: not checked: stale and uninitialized data in big[0:size]: the device had no memory for its shadow
// CHECK: 1 error in 2 launches
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

int main(void) {
  const size_t size = 1 << 30;
  char *big = malloc(size);
#pragma omp target map(alloc : big[0 : 1])
  big[0] = 1;

  // Room for the mapping and for the heap's own shadow, but not for 64 MiB.
  size_t pages = 0;
  FILE *usage = fopen("/proc/self/statm", "r");
  if (!usage || fscanf(usage, "%zu", &pages) != 1)
    abort();
  const rlim_t limit = pages * getpagesize() + size + (60 << 20);
  setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
#pragma omp target map(alloc : big[0 : size])
  big[size] = 1;
}
