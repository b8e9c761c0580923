// Clauses that a program has, unified memory, and data that stays as it is.
// RUN: %port %s -- %rebuild %cc | FileCheck %s --implicit-check-not=+#pragma
// RUN: env PORT_RUN="./program other" %port %s -- %rebuild %cc \
// RUN:   | FileCheck %s --check-prefix=BOTH
// BOTH-NOT: never ran
// BOTH: {{^}}status 0
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
double table[64];
#pragma omp end declare target

static void apply(int n, const double *weights, double *u) {
#pragma omp target teams distribute parallel for map(weights[0 : n], u[0 : n])
  for (int i = 0; i < n; i++)
    u[i] += weights[i] + table[i % 64];
}

static void wasteful(int n, int isOther) {
  double *weights = calloc(n, sizeof *weights), *u = calloc(n, sizeof *u);
  for (int i = 0; i < 64; i++)
    table[i] = i;
  // CHECK: +#pragma omp target update to(table)
  // CHECK-NEXT: +#pragma omp target data map(to: weights[0:n]) map(tofrom: u[0:n])
  for (int step = 0; step < 20; step++) {
    apply(n, weights, u);
    if (isOther) {
      // CHECK: +#pragma omp target update from(u[1:1])
      printf("%g\n", u[1]);
    }
  }
  printf("%g\n", u[5]);
}

static void once(int n) {
  int *in = calloc(n, sizeof *in), *out = malloc(n * sizeof *out);
  // CHECK: +#pragma omp target map(to: in[0 : n]) map(from: out[0 : n])
#pragma omp target map(in[0 : n], out[0 : n])
  for (int i = 0; i < n; i++)
    out[i] = in[i] + 1;
  printf("%d\n", out[2]);
}

static void restarts(int n) {
  int *start = calloc(n, sizeof *start), sum = 0;
  for (int round = 0; round < 3; round++) {
#pragma omp target map(to : start[0 : n]) map(from : sum)
    {
      start[1] = start[0] + 1;
      sum = start[1];
    }
  }
  printf("%d\n", sum);
}

int main(int count, char **arguments) {
  wasteful(1000 * count, count > 1);
  once(1000 * count);
  restarts(1000 * count);
}
// CHECK: ompxray: not kept on the device between all its kernels:
// CHECK-NEXT: start: its clauses drop what kernels write, which may be meant
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
