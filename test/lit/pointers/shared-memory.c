// With unified shared memory, host pointers are right.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %ompxray --show=note %t 2>&1 | %clean
#include <stdlib.h>

#pragma omp requires unified_shared_memory

int main(void) {
  int *values = calloc(4, sizeof *values), sum = 0;
#pragma omp target map(tofrom : sum)
  sum = values[3] + 1;
  free(values);
  return sum != 1;
}
