// A result that was not copied back is still missed after realloc, whether that
// leaves the array in its place or moves it. A sanitizer's realloc takes the
// place of ours.
// UNSUPPORTED: sanitized
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 0 %t 500 2>&1 | %check
// RUN: %status 0 %t 1000000 2>&1 | %check
// RUN: %t.fixed 500 2>&1 | %clean
// RUN: %t.fixed 1000000 2>&1 | %clean
#include <stdlib.h>

enum { N = 1000 };
static volatile int sink;

int main(int argc, char **argv) {
  int *data = calloc(N, sizeof *data);
#ifdef FIXED
#pragma omp target map(tofrom : data[0 : N])
#else
#pragma omp target map(to : data[0 : N])
#endif
  for (int i = 0; i < N; i++)
    data[i] += 1;
  int *resized = realloc(data, atoi(argv[argc - 1]) * sizeof *data);
  if (!resized)
    abort();
  // CHECK: warning: host reads an old value [stale-host-read]
  // CHECK-NEXT: [5] {{.*}}at @read
  sink = resized[5] + 1; // @read
  // CHECK: ompxray: 1 warning in 1 launch
  free(resized);
}
