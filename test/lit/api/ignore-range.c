// ompx_ignore_range hides one kind on some bytes, and nothing else. A warning
// that a correct program can get offers it, with a suppression that works.
// ThreadSanitizer leaves no room for the shadow that stale reads need.
// UNSUPPORTED: thread-sanitizer
// RUN: %rebuild %cc %s -o %t
// RUN: %t 2>&1 | %check
// RUN: %t 2>&1 | grep -m 1 '^    stale-device-read' > %t.supp || true
// RUN: %ompxray --suppressions=%t.supp %t 2>&1 | grep '1 warning in 1 launch (3 suppressed)'
// RUN: %t all 2>&1 | grep -x 'ompxray: no errors or warnings in 1 launch (2 suppressed)'
#include <ompxray.h>
#include <stdlib.h>

static volatile long sink;

int main(int argc, char **argv) {
  const int n = 64;
  int *in = calloc(n, sizeof *in), *out = calloc(n, sizeof *out);
  const size_t size = (argc > 1 ? n : 40) * sizeof(int);
  if (ompx_ignore_range(in, size, "Stale-Device-Read") ||
      ompx_ignore_range(out, size, NULL) ||
      ompx_ignore_range(in, n * sizeof(int), "stale-host-read") ||
      ompx_ignore_range(in, size, "stale") != OMPX_ERROR_INVALID_ARGUMENT)
    return 1;
  // CHECK: ompxray: ompx_ignore_range: unknown finding kind 'stale'; the kinds are

#pragma omp target data map(to : in[0 : n], out[0 : n])
  {
    for (int i = 0; i < n; i++)
      in[i] = 7;
#pragma omp target
    for (int i = 0; i < n; i++)
      out[i] = in[i] + 1;
    // CHECK: reads in[40] (4 bytes)
    // CHECK: unsure: The program may mean the kernel to use the old value.
    // CHECK-NEXT: If it is meant, call ompx_ignore_range(address, size, "stale-device-read"), or suppress it with:
    // CHECK-NEXT: stale-device-read variable="in[*]" function="main" file="{{.*}}ignore-range.c"
  }
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += out[i];
  sink = sum;
  // CHECK: the host reads out[40]
  // CHECK: ompxray: 2 warnings in 1 launch (2 suppressed)
  free(in);
  free(out);
}
