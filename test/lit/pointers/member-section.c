// The report says what this runtime really gives the kernel for s.p[:0].
// With zero-copy, LLVM 19 makes this program's pointers null.
// UNSUPPORTED: zero-copy
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check --check-prefixes=CHECK,%if before-llvm22 %{NULL%} %else %{HOST%}
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <stdio.h>
#include <stdlib.h>

struct series {
  int count;
  float *samples;
};

int main(void) {
  struct series s = {8, calloc(8, sizeof(float))};
  float *samples = s.samples;
  int isNull = 0;
#ifdef FIXED
#pragma omp target data map(to : samples[0 : 8])
#endif
#pragma omp target map(to : s, s.samples[ : 0]) map(from : isNull)
  isNull = s.samples == NULL;
  fprintf(stderr, "the kernel saw %s\n", isNull ? "null" : "an address");
  free(samples);
}

// NULL: warning: kernel receives null for an unmapped section [unmapped-zero-length-section]
// HOST: warning: kernel receives a host pointer [unmapped-zero-length-section]
// CHECK-NEXT: s.samples[:0] = 0x
// NULL: This runtime writes null into the device copy of the pointer.
// HOST: The kernel receives the host address
// NULL: the kernel saw null
// HOST: the kernel saw an address
// CHECK: ompxray: 1 warning in 1 launch
