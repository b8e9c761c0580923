// Where the host's reads cannot be seen, no copy back is called unread.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %rebuild %cc %s -o %t
// RUN: %ompxray --waste=on %t 2>&1 | %check
// RUN: (ulimit -v 8000000 && %ompxray --waste=on %t) 2>&1 | %check --check-prefix=LIMITED --implicit-check-not=unused-transfer
// LIMITED: not checked: stale data, and the host's reads: {{.*}} ulimit -v and vm.overcommit_memory
// LIMITED: ompxray: no errors or warnings in 1 launch
// CHECK-NOT: wanted
// CHECK: ignored @launch [unused-transfer]
// CHECK-NOT: wanted
#include <stdlib.h>

int main(void) {
  const int n = 1 << 15;
  double *wanted = malloc(n * sizeof *wanted),
         *ignored = malloc(n * sizeof *ignored);
#pragma omp target map(from : wanted[0 : n], ignored[0 : n]) // @launch
  for (int i = 0; i < n; i++)
    wanted[i] = ignored[i] = i + 1;
  return wanted[n - 1] != n;
}
