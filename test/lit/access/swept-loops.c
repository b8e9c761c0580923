// A loop that is checked once, before it runs, has the findings of one that is
// checked at each access.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>

#ifdef FIXED
enum { Off = 0 };
#else
enum { Off = 1 };
#endif

enum { N = 1000 };
static int input[N + 1], output[N + 1];
static volatile int sink;

static int sumOf(const int *values, int first, int end, int step) {
  int sum = 0;
#pragma omp target map(sum)
  for (int i = first; step > 0 ? i < end : i > end; i += step)
    sum += values[i]; // @sum
  return sum;
}

// The last element of each is the one that is wrong.
int main(int argc, char **argv) {
  (void)argv;
  const int n = N * argc;
  int *in = input, *out = output;
  for (int i = 0; i <= n; i++)
    in[i] = 1;
#pragma omp target data map(to : in[0 : n]) map(alloc : out[0 : n])
  {
    // CHECK: error: kernel reads outside a mapped section
    // CHECK-NEXT: reads in[1000] (4 bytes) at @copy
#pragma omp target
    for (int i = 0; i < n - Off; i++)
      out[i] = 1 + in[i + 2 * Off]; // @copy

    // CHECK: error: host uses uninitialized data
    // CHECK: A kernel computed it from out[999], at @sum
    sink = sumOf(out, 0, n, 1);

    // CHECK: warning: kernel reads an old value
    // CHECK-NEXT: reads in[0] (4 bytes) at @sum
    in[0] = 2;
#pragma omp target update to(in[Off : 1])
    sumOf(in, n - 4, -1, -3);

    // CHECK: warning: host reads an old value
    // CHECK-NEXT: out[998]
#pragma omp target update from(out[0 : n - 2 * Off])
    assert(out[n - 2] >= 0);
  }
  // CHECK: ompxray: 2 errors and 2 warnings in 3 launches
}
