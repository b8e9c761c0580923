// Edits for races.
// RUN: %mend %rebuild %cc \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=+#pragma
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

static void scalars(void) {
  int squares[64], half, j, sum = 0;
  // CHECK: +#pragma omp target parallel for map(from : squares) private(half) private(j)
#pragma omp target parallel for map(from : squares)
  for (int i = 0; i < 64; i++) {
    half = i / 2;
    squares[i] = 0;
    for (j = 0; j < half; j++)
      squares[i] += half;
  }
#pragma omp target map(tofrom : sum)
  // CHECK: +#pragma omp teams distribute reduction(+: sum)
#pragma omp teams distribute
  for (int row = 0; row < 8; row++) {
    // CHECK: +#pragma omp parallel for reduction(+: sum)
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      sum += row;
  }
  expect(squares[9] == 16 && sum == 224);
}

static void histogram(int n) {
  int *bins = calloc(4, sizeof *bins);
#pragma omp target teams distribute parallel for map(tofrom : bins[0 : 4])
  for (int i = 0; i < n; i++)
    // CHECK: +#pragma omp atomic
    bins[i % 4]++;
  expect(bins[3] == n / 4);
  free(bins);
}

static void constructs(void) {
  int chained[8] = {0}, awaited[8] = {0};
#pragma omp target data map(tofrom : chained, awaited)
  {
    // CHECK: +#pragma omp target nowait depend(inout: chained)
#pragma omp target nowait
    chained[0] = 1;
    // CHECK: +#pragma omp target nowait depend(inout: chained)
#pragma omp target nowait
    chained[0] += 2;
#pragma omp taskwait
#pragma omp target nowait
    awaited[0] = 1;
    // CHECK: +#pragma omp taskwait
#pragma omp target
    awaited[0] += 2;
#pragma omp taskwait
  }
  expect(chained[0] == 3 && awaited[0] == 3);
}

// CHECK: ompxray: no errors or warnings in 7 launches
int main(void) {
  scalars();
  histogram(64);
  constructs();
  return Failures;
}
