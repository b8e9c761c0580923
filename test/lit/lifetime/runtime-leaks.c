// Entries that the runtime fails to release by itself are not the user's fault.
// RUN: %cc %s -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: ompxray: no errors or warnings in 4 launches{{$}}
#include <stdlib.h>

struct vector {
  int count;
  int *data;
};
#pragma omp declare mapper(struct vector v) map(v, v.data[0 : v.count])

// This mapper leaves most of its struct out.
struct sparse {
  long before[4];
  int *data;
  long after[4];
};
#pragma omp declare mapper(struct sparse s) map(s.data[0 : 4])

int *globalPointer;

int main(void) {
  struct vector *v = malloc(sizeof *v);
  *v = (struct vector){4, calloc(4, sizeof(int))};
#pragma omp target map(tofrom : v[0 : 1])
  v->data[0] = 1;

  struct sparse s = {.data = v->data};
#pragma omp target data map(to : s)
  for (int round = 0; round < 2; round++) {
#pragma omp target update to(s)
#pragma omp target map(tofrom : s)
    s.data[0] = round;
  }

  int **rows = malloc(sizeof *rows);
  rows[0] = globalPointer = v->data;
#pragma omp target data map(to : rows[0 : 1])
#pragma omp target data map(to : rows[0][0 : 4])
#pragma omp target map(tofrom : globalPointer[0 : 4])
  globalPointer[0] = 2;
  free(rows);
  free(v->data);
  free(v);
}
