// What the race check does not follow makes it quiet, and the summary says so.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %cc %s -o %t.plain
// RUN: %ompxray --races=on %t 2>&1 | %check
// RUN: %status 66 %ompxray --races=on --fail-unchecked=on %t.plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: not checked: races in some kernels: they were not compiled by this version of ompxray-cc
// CHECK-NOT: data-race
#include <assert.h>

enum { N = 64, Many = 3 << 20 };
static int data[N], large[Many];

// CHECK-DAG: not checked: some races: atomics, flushes or locks may order the accesses
static void lastOneSums(void) {
  int done = 0, sum = 0;
#pragma omp target teams distribute map(done, sum)
  for (int part = 0; part < N; part++) {
    int earlier = 0;
    data[part] = 1;
#pragma omp atomic capture seq_cst
    earlier = done++;
    for (int i = 0; earlier == N - 1 && i < N; i++)
      sum += data[i];
  }
  assert(sum == N);
}

// CHECK-DAG: not checked: races in the rest of some kernels: they create tasks
static void tasks(void) {
  int value = 0;
#pragma omp target parallel map(value)
#pragma omp single
  for (int i = 0; i < N; i++) {
#pragma omp task depend(inout : value)
    value++;
  }
  assert(value == N);
}

// CHECK-DAG: not checked: races inside nested parallel regions
static void nested(void) {
#pragma omp target parallel for
  for (int row = 0; row < 8; row++)
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      data[row * 8 + i] = i;
}

// CHECK-DAG: not checked: races with some loads, in one launch: a kernel read large over a million times
static void lateWrite(void) {
#pragma omp target
  {
    int sum = 0;
    for (int i = 0; i < Many; i++)
      sum += large[i];
    large[0] = sum;
  }
}

// CHECK-DAG: not checked: races between constructs of different host threads or tasks
static void hostThreads(void) {
#pragma omp target data map(data)
#pragma omp parallel num_threads(2)
#pragma omp critical
  {
#pragma omp target nowait
    {
#pragma omp atomic
      data[0]++;
    }
  }
#pragma omp target nowait map(data)
  data[1] = 1;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp target map(large[0 : 1])
  large[0] = 1;
#pragma omp taskwait
}

// CHECK: ompxray: no errors or warnings in 8 launches
int main(void) {
  lastOneSums();
  tasks();
  nested();
  lateWrite();
  hostThreads();
}
