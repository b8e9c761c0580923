// The record has each allocation's steps, and the table a row for each.
// RUN: %rebuild %cc %s -o %t
// RUN: %ompxray --record=%t.few %t 20 2>&1 | %check
// RUN: %ompxray --record=%t.many %t 90 > /dev/null 2>&1
// RUN: %json < %t.many | FileCheck %s --check-prefix=RECORD
// RUN: test $(grep -o '"action"' %t.few | wc -l) = $(grep -o '"action"' %t.many | wc -l)
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void add(int n, const double *from,
                                          double *to) {
#pragma omp target map(to : from[0 : n]) map(to[0 : n]) // @add
  for (int i = 0; i < n; i++)
    to[i] += from[i] + 1;
}

int main(int count, char **arguments) {
  const int n = 20000, steps = atoi(arguments[1]);
  double *weights = calloc(n, sizeof *weights);
  double *sums = calloc(n, sizeof *sums);
  add(n, weights, sums); // @first
  for (int step = 0; step < steps; step++) {
    add(n, weights, sums); // @loop
    if (step == 7)
      sums[0] = sums[1];
  }
  printf("%g\n", sums[0]);
}
// CHECK-DAG: MiB weights @add [redundant-transfer], called from @loop
// CHECK-DAG: MiB sums @add [redundant-transfer], called from @loop
// CHECK-DAG: the region belongs around @first to {{[0-9]+}} in main
// CHECK: ompxray-fix --port writes

// RECORD: record=1 type=program
// RECORD-DAG: name=weights size=160000 {{.*}}action=send count=90 bytes=14400000 {{.*}}action=launch count=90 reads_sent=true writes=false
// RECORD-DAG: name=sums size=160000 {{.*}}action=host-read count=1 {{.*}}record.c:25 in main{{.*}}action=host-write count=1 {{.*}}record.c:25 in main
// RECORD: type=end {{.*}} complete=true

// A sanitizer takes the place of the allocator that tells allocations apart.
// UNSUPPORTED: sanitized
