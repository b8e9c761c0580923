// Edits that add a clause, or change an item's map type or section. After them,
// the program is right and has no finding.
// RUN: %mend %rebuild %cc | FileCheck %s --match-full-lines
// RUN: %mend %rebuild %cc -O0 | FileCheck %s --match-full-lines
#include <omp.h>
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

static void directions(int n) {
  int *in = calloc(n, sizeof *in), *out = malloc(n * sizeof *out);
  int *both = calloc(n, sizeof *both), *seldom = calloc(n, sizeof *seldom);
  // CHECK: +#pragma omp target map(from: out[0:n]) map(to: in[0:n])
#pragma omp target
  for (int i = 0; i < n; i++)
    out[i] = in[i] + 1;
  // CHECK: +#pragma omp target map(tofrom: both[0:n]) // a comment
#pragma omp target // a comment
  for (int i = 0; i < n; i++)
    both[i] += 2;
  // CHECK: +#pragma omp target map(tofrom: seldom[0:n])
#pragma omp target
  for (int i = 0; i < n; i++)
    if (seldom[i] < 0)
      seldom[i] = 0;
  const int *view = both;
  // CHECK: +#pragma omp target map(tofrom: view[0:n])
#pragma omp target
  ((int *)view)[0] = 7;
  expect(both[0] == 7);
  expect(out[3] == 1 && both[3] == 2);
  free(in), free(out), free(both), free(seldom);
}

static void types(void) {
  int a[8] = {1}, b[8] = {2}, c[8] = {0}, d[8] = {4}, sum = 0;
  // clang-format off
  // CHECK: +#pragma omp target data map(alloc: b) map(to: a) /* in: d, */ \
  // CHECK: +    map(always, to: d) map(always, tofrom: c)
#pragma omp target data map(alloc: a, b) /* in: d, */ \
    map(always, to: d, c)
  // clang-format on
#pragma omp target map(tofrom : sum)
  {
    b[0] = d[0];
    c[0] = b[0];
    sum = a[0] + b[0];
  }
  expect(sum == 5);
  expect(c[0] == 4);
}

static void sections(int n, int first, int end) {
  int *halo = calloc(n + 2, sizeof *halo), *tile = calloc(end, sizeof *tile);
  int *bytes = calloc(n, sizeof *bytes), sum = 0;
  // CHECK: +#pragma omp target enter data map(to : halo[0:n + 2])
#pragma omp target enter data map(to : halo[1 : n])
#pragma omp target map(tofrom : sum)
  for (int i = 1; i <= n; i++)
    sum += halo[i + 1];
  // CHECK: +#pragma omp target exit data map(release : halo[0:n + 2])
#pragma omp target exit data map(release : halo[1 : n])
  // CHECK: +#pragma omp target data map(to : tile[first : end - first])
#pragma omp target data map(to : tile[first : end])
  {
  }
  // CHECK: +#pragma omp target data map(alloc : bytes[0:n])
#pragma omp target data map(alloc : bytes[0 : n * sizeof *bytes])
  {
  }
  free(halo), free(tile), free(bytes);
}

static void scalars(int n) {
  int sum = 0, peak = 0, least = 99, last = 0;
  // CHECK: +#pragma omp target teams distribute parallel for reduction(+: sum)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    sum = sum + i - 1;
  // CHECK: +#pragma omp target parallel for reduction(max: peak) reduction(min: least)
#pragma omp target parallel for
  for (int i = 0; i < n; i++) {
    if (i > peak)
      peak = i;
    least = least < i ? least : i;
  }
  // CHECK: +#pragma omp target map(tofrom: last)
#pragma omp target
  last = n;
  expect((sum == 104) & (peak == 15) & (least == 0) & (last == 16));
}

struct Series {
  int Count;
  int *Values;
};

static void others(int device) {
  struct Series series = {40, calloc(40, sizeof(int))};
  int *far = calloc(4, sizeof *far);
  // CHECK: +#pragma omp target map(to : series) map(tofrom: series.Values[0:series.Count])
#pragma omp target map(to : series)
  for (int i = 0; i < series.Count; i++)
    series.Values[i]++;
#pragma omp target data map(tofrom : far[0 : 4]) device(device)
  // CHECK: +#pragma omp target device(device)
#pragma omp target
  far[1] = 5;
  expect(series.Values[39] == 1 && far[1] == 5);
  free(series.Values), free(far);
}

// CHECK-NOT: {{.*}}not fixed{{.*}}
// CHECK: ompxray: no errors or warnings in 11 launches
int main(void) {
  directions(32);
  types();
  sections(16, 4, 12);
  scalars(16);
  others(omp_get_num_devices() - 1);
  return Failures;
}
