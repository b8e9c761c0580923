// A result that was not copied back is still reported after realloc has left
// the array in its place. A sanitizer's realloc would move it.
// UNSUPPORTED: sanitized
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdlib.h>

enum { N = 1000 };
static volatile int sink;

int main(void) {
  int *data = calloc(N, sizeof *data);
#ifdef FIXED
#pragma omp target map(tofrom : data[0 : N])
#else
#pragma omp target map(to : data[0 : N])
#endif
  for (int i = 0; i < N; i++)
    data[i] += 1;
  int *shrunk = realloc(data, N / 2 * sizeof *data);
  if (!shrunk)
    abort();
  // CHECK: warning: host reads an old value [stale-host-read]
  // CHECK-NEXT: [5] {{.*}}at @read
  sink = shrunk[5] + 1; // @read
  // CHECK: ompxray: 1 warning in 1 launch
  free(shrunk);
}
