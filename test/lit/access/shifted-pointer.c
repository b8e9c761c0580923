// A device address less a first index is sound while every access lands in its
// own allocation, wherever the pointer itself comes to lie.
// RUN: %cc %s -o %t.plain
// RUN: %rebuild %cc %s -o %t
// RUN: %ompxray %t.plain 2>&1 | %clean
// RUN: %t 2>&1 | %clean
// RUN: %t inside 2>&1 | %clean
// RUN: %t start 2>&1 | FileCheck %s --check-prefix=START
// START: warning: kernel writes outside a block [out-of-section]
// START: unsure: The pointer may be the other allocation's address less a first index
// START: ompxray: 1 warning in 2 launches
#include <omp.h>

int main(int argc, char **argv) {
  enum { N = 64 };
  double *other = omp_target_alloc(N * sizeof(double), 0);
  double *block = omp_target_alloc(N * sizeof(double), 0);
  const long first =
      argc == 1 ? 1 : block - other - (argv[1][0] == 'i' ? 5 : 0);
  double *shifted = block - first, sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(shifted)
  for (long i = first; i < first + N; i++)
    shifted[i] = 2;
#pragma omp target map(sum) is_device_ptr(block)
  for (int i = 0; i < N; i++)
    sum += block[i];
  omp_target_free(block, 0);
  omp_target_free(other, 0);
  return sum != 2 * N;
}
