// The waste that shows with no rebuild, and the table that ends the run.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --waste=on --fail-on=warning --json=%t.json --trace=%t.trace %t 2>&1 | %check
// RUN: %ompxray --waste=on %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
// RUN: %ompxray %t 2>&1 | %clean
// FIXED: ompxray: no wasted transfers or allocations were found
// FIXED: ompxray: no errors or warnings in {{[0-9]+}} launches{{$}}
//
// RUN: %report --show=note --json=%t.planned %t.json && grep '"variable":"table' %t.planned | FileCheck %s --check-prefix=JSON
// JSON-DAG: "applicability":"review"
// JSON-DAG: "wasted":{"count":8,"bytes":1048576,"seconds":
// RUN: %report %t.json %t.json | FileCheck %s --check-prefix=RANKS
// RANKS: 16 2.0 MiB table
// Naming the loop takes ompxray-outline, which only the main build has.
// RUN: %if cpu && !sanitized %{ %report %t.json | FileCheck %s --check-prefix=LOOP %}
// RUN: python3 %S/../Inputs/list_trace.py %t.trace | FileCheck %s --check-prefix=TRACE
// TRACE-COUNT-8: X | redundant-transfer: table[0:n] | | 131072
// TRACE-NOT: redundant-transfer: table
#include <stdlib.h>

static const int Steps = 8;

static double *newArray(int n, double first) {
  double *array = calloc(n, sizeof *array);
  if (!array)
    abort();
  array[0] = first;
  return array;
}

static void step(int n, double *heat, const double *source) {
#pragma omp target map(heat[0 : n]) map(to : source[0 : n]) // @step
  heat[0] += source[0];
}

// CHECK: ompxray: wasted transfers and allocations, for this input only:
// CHECK-DAG: 14 1.8 MiB heat @step [redundant-transfer]
// CHECK-DAG: data makes a round trip: map it once, with target data around the loop
// CHECK-DAG: 7 896.0 KiB source @step [redundant-transfer]
static void timeLoop(int n) {
  double *heat = newArray(n, 1), *source = newArray(n, 2);
#ifdef FIXED
#pragma omp target data map(heat[0 : n]) map(to : source[0 : n])
#endif
  // LOOP: around the loop at {{.*}}events.c:[[@LINE+1]] in timeLoop
  for (int t = 0; t < Steps; t++)
    step(n, heat, source);
}

// A kernel changes `state`, so sending the same input again is no waste. Nor is
// fetching the same result into a buffer that the host has cleared.
// CHECK-DAG: 8 1.0 MiB table @table [redundant-transfer]
// CHECK-DAG: 1 128.0 KiB legacy @legacy [unused-mapping]
static void updates(int n) {
  double *table = newArray(n, 3), *state = newArray(n, 4),
         *out = newArray(n, 0);
#pragma omp target data map(to : table[0 : n])                                 \
    map(alloc : state[0 : n], out[0 : n])
  for (int t = 0; t < Steps; t++) {
#ifndef FIXED
#pragma omp target update to(table[0 : n]) // @table
#endif
#pragma omp target update to(state[0 : n])
#pragma omp target
    for (int i = 0; i < n; i++)
      out[i] = state[i] += table[i];
#pragma omp target update from(out[0 : n])
    out[0] = 0;
  }
#ifndef FIXED
  double *legacy = newArray(n, 5);
#pragma omp target data map(to : legacy[0 : n]) // @legacy
#endif
  {
  }
}

// CHECK-DAG: 1 128.0 KiB early @early [unused-transfer]
static void replaced(int n) {
  double *early = newArray(n, 6);
#ifdef FIXED
#pragma omp target data map(alloc : early[0 : n])
#else
#pragma omp target data map(to : early[0 : n]) // @early
#endif
  {
    early[1] = 1;
#pragma omp target update to(early[0 : n])
#pragma omp target
    early[0]++;
  }
}

// Kernels reach this array only through a member.
static void attached(int n) {
  struct {
    double *Cells;
  } grid = {newArray(n, 7)};
#pragma omp target data map(to : grid, grid.Cells[0 : n])
#pragma omp target
  grid.Cells[0]++;
}

// CHECK: In all, to the device: {{.*}}; from the device:
// CHECK-NEXT: Without it, expect a speed-up of {{[0-9]}}.
// CHECK-NEXT: ompxray-fix --port
// CHECK-NEXT: ompxray: no errors or warnings in 18 launches (7 notes
int main(int count, char **words) {
  const int n = count << 14;
  timeLoop(n);
  updates(n);
  replaced(n);
  attached(n);
  return 0;
}
