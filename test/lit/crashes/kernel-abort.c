// A failed assertion is blamed on its kernel, and not on a pointer.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %status 134 %ompxray %t 2>&1 | %check
// RUN: %ompxray %t fixed 2>&1 | %clean
#include <assert.h>

int main(int argc, char **argv) {
#pragma omp target // @launch
  assert(argc > 1);
}

// CHECK: Assertion `argc > 1' failed
// CHECK: ompxray: error: {{.*}} while a kernel ran [kernel-fault]
// CHECK-NEXT: SIGABRT in the target region in main at @launch
// CHECK: fix: see the message above
