// libomptarget 19 keeps the slot of an attached pointer for good. That is not
// the program's doing, whatever comes to lie at its address.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %t.rebuilt 2>&1 | %clean
// RUN: %ompxray %t bug 2>&1 | %check
#include <stdlib.h>

enum { N = 32 };

static void fill(double *cells) {
#pragma omp target
  cells[1] = 1;
}

__attribute__((noinline)) static void slotsAlone(double **pair, int which) {
#pragma omp target data map(to : pair[0][0 : N]) map(alloc : pair[1][0 : N])
  {
    fill(pair[which]);
#pragma omp target update from(pair[which][1 : 1])
  }
}

__attribute__((noinline)) static void wholeTable(double **pair, int which) {
#pragma omp target enter data map(to : pair[0 : 2])
  for (int i = 0; i < 2; i++) {
#pragma omp target enter data map(to : pair[i][0 : N])
  }
#pragma omp target
  pair[which][1] = 2;
#pragma omp target update from(pair[which][1 : 1])
  for (int i = 0; i < 2; i++) {
#pragma omp target exit data map(release : pair[i][0 : N])
  }
#pragma omp target exit data map(release : pair[0 : 2])
}

typedef void Use(double **, int);

/// Each use has its own slots, since a table cannot be mapped over kept ones.
__attribute__((noinline)) static void onStack(double *a, double *b) {
  double *slots[2] = {a, b}, *table[2] = {a, b};
  slotsAlone(slots, 1);
  wholeTable(table, 1);
}

static void onHeap(Use *use, size_t size, double *a, double *b) {
  double **pair = malloc(size);
  pair[0] = a;
  pair[1] = b;
  use(pair, 0);
  free(pair);
}

int main(int count, char **words) {
  double *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
  onStack(a, b);
  onStack(a, b);
  onStack(a, b);
  for (int round = 0; round < 3; round++) {
    onHeap(slotsAlone, 600, a, b);
    onHeap(wholeTable, 800, a, b);
  }
  // The data itself is still the program's to unmap.
  // CHECK: warning: host memory is freed while it is mapped
  // CHECK-NEXT: rows[0][0:N]
  // CHECK: 1 warning in 12 launches
  double *rows[1] = {a};
#pragma omp target enter data map(to : rows[0][0 : N]) if (count > 1)
  free(a);
  free(b);
}
