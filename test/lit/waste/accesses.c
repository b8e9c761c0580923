// The waste that only a rebuilt program shows.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray --waste=on --json=%t.json %t 2>&1 | %check
// RUN: %ompxray --waste=on %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
// FIXED: ompxray: no wasted transfers or allocations were found
// FIXED: ompxray: no errors or warnings in {{[0-9]+}} launches{{$}}
// RUN: %if cpu && !sanitized %{ %report --show=note --diff %t.json 2>&1 | FileCheck %s --check-prefix=DIFF %}
// DIFF: it may be needed for other inputs
// DIFF: --fix would mend 0 of 4 findings
#include <stdlib.h>
#include <string.h>

static volatile double Sink;

static double *newArray(int n) {
  double *array = calloc(n, sizeof *array);
  if (!array)
    abort();
  return array;
}

// CHECK-DAG: 1 128.0 KiB ramp @ramp [unused-transfer]
// CHECK-DAG: map it with from in place of tofrom
static void output(int n) {
  double *ramp = newArray(n), *half = newArray(n);
#ifdef FIXED
#pragma omp target teams distribute parallel for map(from : ramp[0 : n])
#else
#pragma omp target teams distribute parallel for map(ramp[0 : n]) // @ramp
#endif
  for (int i = 0; i < n; i++)
    ramp[i] = i;
  // The copy back takes along what was sent for the other elements.
#pragma omp target teams distribute parallel for map(half[0 : n])
  for (int i = 0; i < n; i += 2)
    half[i] = 1;
  Sink = ramp[1];
  // Only a library reads this one.
  Sink = (double)strspn((const char *)half, "ab");
}

// CHECK-DAG: 6 768.0 KiB field @fetch [unused-transfer]
// CHECK-DAG: copy it back only when the host will read it
static void fetchesEachStep(int n) {
  double *field = newArray(n);
#pragma omp target data map(to : field[0 : n])
  for (int t = 1; t <= 8; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      field[i]++;
#ifdef FIXED
#pragma omp target update from(field[0 : n]) if (t % 4 == 0)
#else
#pragma omp target update from(field[0 : n]) // @fetch
#endif
    if (t % 4 == 0)
      Sink = field[t];
  }
}

// CHECK-DAG: spare @row [unused-mapping]
// CHECK-DAG: grid @row [oversized-section]
static void oneRow(int n, int useSpare) {
  double *grid = newArray(n), *spare = newArray(n), sum = 0;
#ifdef FIXED
#pragma omp target map(to : grid[256 : 256], spare[0 : 1]) map(sum)
#else
#pragma omp target map(to : grid[0 : n], spare[0 : n]) map(sum) // @row
#endif
  for (int i = 256; i < 512; i++)
    sum += useSpare ? spare[0] : grid[i];
  Sink = sum;
}

// CHECK: ompxray: no errors or warnings in 11 launches (4 notes
int main(int count, char **words) {
  const int n = count << 14;
  output(n);
  fetchesEachStep(n);
  oneRow(n, count > 1);
  return 0;
}
