// Loads that share one test have the findings of loads that each have a check.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <stdlib.h>

#ifdef FIXED
enum { Off = 0 };
#else
enum { Off = 1 };
#endif

enum { N = 100 };
static volatile int sink;

__attribute__((noinline)) static int smooth(const int *left, const int *right,
                                            int at) {
  int sum = 0;
#pragma omp target map(from : sum)
  {
    const int before = left[at - 1]; // @before
    const int middle = right[at];    // @middle
    const int after = left[at + 1];  // @after
    sum = before + middle + after;
  }
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  int *known = calloc(N, sizeof *known), *fresh = calloc(N, sizeof *fresh);
  known[N - 1] = 1;
#pragma omp target data map(to : known[0 : N]) map(alloc : fresh[0 : N])
  {
    // CHECK: error: kernel reads outside a mapped section
    // CHECK-NEXT: reads known[-1] (4 bytes) at @before
    assert(smooth(known, known, argc - Off) == 0);

    // CHECK: error: kernel reads outside a mapped section
    // CHECK-NEXT: reads known[100] (4 bytes) at @after
    assert(smooth(known, known, N - 1 - argc + Off) == 1);

    // CHECK: error: host uses uninitialized data
    // CHECK: A kernel computed it from fresh[5], at @middle
#pragma omp target update to(fresh[Off : 4 + 2 * !Off])
    sink = smooth(known, fresh, 5);

    // CHECK: warning: kernel reads an old value
    // CHECK-NEXT: reads known[6] (4 bytes) at @after
    known[6] = 2;
#pragma omp target update to(known[6 + Off : 1])
    smooth(known, known, 5);
  }
  free(known);
  free(fresh);
  // CHECK: ompxray: 3 errors and 1 warning in 4 launches
}
