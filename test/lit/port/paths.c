// Host code that the run passes by gets its updates too, and they are as narrow
// as is safe.
// RUN: %port %s -- %rebuild %cc | FileCheck %s --implicit-check-not=+#pragma
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void relax(int size, const double *from, double *to) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < size; i++)
    to[i] = (from[i] + from[(i + 1) % size]) / 2;
}

static void show(int step, const double *values, int size, int often) {
  if (step % often)
    return;
  // CHECK: +#pragma omp target update from(values[0:size])
  double sum = 0;
  for (int i = 0; i < size; i++)
    sum += values[i] * i;
  printf("%g\n", sum);
}

static void swaps(int n, int steps, int often) {
  double *old = malloc(n * sizeof *old), *next = malloc(sizeof(double) * n);
  for (int i = 0; i < n; i++)
    old[i] = i % 5;
  // CHECK: +#pragma omp target enter data map(to: old[0:n]) map(alloc: next[0:n])
  for (int step = 1; step <= steps; step++) {
    relax(n, old, next);
    double *other = old;
    old = next;
    next = other;
    show(step, old, n, often);
  }
  // CHECK: +#pragma omp target exit data map(from: old[0:n]) map(release: next[0:n])
  printf("%g\n", old[3]);
  free(old);
  free(next);
}

static void branches(long rows, long columns, int isOther) {
  size_t bytes = rows * columns * sizeof(int);
  int *cells = malloc(bytes), *weights = calloc(columns, sizeof(int));
  int *again = malloc(sizeof(int)), *spare = malloc(bytes);
  memset(cells, 0, bytes);
  int round = 0;
  // CHECK: +#pragma omp target data map(to: weights[0:columns]) map(tofrom: cells[0:rows * columns])
  // CHECK-NEXT: map(alloc: again[0:1], spare[0:rows * columns])
  do {
    // CHECK: +#pragma omp target update to(again[0:1])
    *again = 0;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < rows * columns; i++) {
      spare[i] = cells[i] + weights[i % columns];
      cells[i] = spare[i] + 1;
      if (i == 0 && cells[0] < 4)
        *again = 1;
    }
    // CHECK-NEXT: -    if (isOther) cells[round * columns] = 2;
    // CHECK-NEXT: +    if (isOther) {
    // CHECK-NEXT: +      cells[round * columns] = 2;
    // CHECK-NEXT: +#pragma omp target update to(cells[round * columns:1])
    // CHECK-NEXT: +    }
    // clang-format off
    if (isOther) cells[round * columns] = 2;
    // clang-format on
    if (isOther && round == 1) {
      for (int j = 0; j < columns; j++)
        weights[j] = j;
      // CHECK: +#pragma omp target update to(weights[0:columns])
#pragma omp target
      cells[1] += weights[2];
    }
    round++;
    // CHECK: +#pragma omp target update from(again[0:1])
  } while (*again);
  printf("%d %d %d\n", cells[0], cells[1], cells[columns]);
}

int main(int count, char **arguments) {
  swaps(1000 * count, 6 + count, 4 - count);
  branches(20, 30L * count, count > 1);
}
// CHECK: ompxray: never ran
// CHECK-NEXT: the kernel at paths.c:{{[0-9]+}} in branches
// CHECK-NEXT: the update at paths.c:
// CHECK-NEXT: the update at paths.c:
// CHECK-NEXT: ompxray: made {{[0-9]+}} proven edits in 1 file, with 2 builds
// CHECK-NEXT: moved between host and device: 0 B (with {{[0-9]+}} findings) before, and 36.1 KiB after
// CHECK-NEXT: {{^}}status 0
// CHECK-NEXT: right on another input
