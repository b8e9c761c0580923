// A macro's name is not given as the variable's.
// RUN: %rebuild %cxx %s -O0 '-DGIVEN(i)=given[i]' -o %t
// RUN: %rebuild %cxx %s -O2 '-DGIVEN(i)=given[i]' -o %t.optimized
// RUN: %status 66 %t bug 2>&1 | %check --implicit-check-not=error:
// RUN: %status 66 %t.optimized bug 2>&1 | %check --implicit-check-not=error:
// RUN: %t 2>&1 | %clean
#include <omp.h>

#define TWICE(sum, value) ((sum) += 2 * (value))
#define A(i, j) matrix[(i) * 4 + (j)]
#define ALIAS aliased

static int *block() { return static_cast<int *>(omp_target_alloc(64, 0)); }

int main(int count, char **) {
  const int last = 14 + count;
  int *weights = block(), *matrix = block(), *aliased = block(), sum = 0;
  [[maybe_unused]] int *given = block();
#pragma omp target is_device_ptr(weights)
  weights[15] = 1;
  // CHECK: error:
  // CHECK-NEXT: reads {{(byte 64 of a block through )?}}weights
#pragma omp target is_device_ptr(weights) map(sum)
  TWICE(sum, weights[last]);
  // CHECK: error:
  // CHECK-NEXT: writes byte 64 of a block through matrix
#pragma omp target is_device_ptr(matrix)
  A(3, last - 12) = 1;
  // CHECK: error:
  // CHECK-NEXT: writes byte 64 of a block through aliased
#pragma omp target is_device_ptr(aliased)
  ALIAS[last] = 1;
  // CHECK: error:
  // CHECK-NEXT: writes byte 64 of a block through given
#ifdef GIVEN
#pragma omp target is_device_ptr(given)
  GIVEN(last) = 1;
#endif
}
