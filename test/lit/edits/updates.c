// An update that stops short gets the length of its mapping, unless it seems
// meant for a part.
// RUN: %mend %rebuild %cc | FileCheck %s --implicit-check-not=+#pragma
// RUN: FileCheck %s --check-prefix=REPORT --input-file=%t.dir/first.txt
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

static void count(int *cells, int size) {
#pragma omp target
  for (int i = 0; i < size; i++)
    cells[i] = i + 1;
}

// REPORT: the host reads early[31]
// REPORT: The update at updates.c:[[#@LINE+7]] copied nothing outside its bytes 0 to 123.
// CHECK: -#pragma omp target update from(early[0 : n - 1])
// CHECK-NEXT: +#pragma omp target update from(early[0 : n])
static void stopsShort(int n) {
  int *early = calloc(n, sizeof *early);
#pragma omp target enter data map(to : early[0 : n])
  count(early, n);
#pragma omp target update from(early[0 : n - 1])
#pragma omp target exit data map(release : early[0 : n])
  expect(early[n - 1] == n);
  free(early);
}

// The loop's update stays small.
// CHECK-NOT: -#pragma
// CHECK: +#pragma omp target update from(watched[0 : n])
static void watchesOne(int n) {
  int *watched = calloc(n, sizeof *watched);
#pragma omp target data map(to : watched[0 : n])
  {
    for (int t = 0; t < 3; t++) {
      count(watched, n);
#pragma omp target update from(watched[0 : 1])
      expect(watched[0] == 1);
    }
    expect(watched[n - 1] == n);
  }
  free(watched);
}

// Its pieces count together, and it stays a piece at a time.
// REPORT: the host reads rows[24]
// REPORT: The update at updates.c:[[#@LINE+9]] copied nothing outside its bytes 0 to 95.
// CHECK-NOT: -#pragma
// CHECK: +#pragma omp target update from(rows[0 : n])
static void fetchesRows(int n) {
  int *rows = calloc(n, sizeof *rows);
#pragma omp target data map(to : rows[0 : n])
  {
    count(rows, n);
    for (int first = 0; first < 24; first += 8) {
#pragma omp target update from(rows[first : 8])
      expect(rows[first] == first + 1);
    }
    expect(rows[24] == 25);
  }
  free(rows);
}

// Neither side has set the second half, so no copy in has to keep it.
// CHECK-NOT: -#pragma
// CHECK: +#pragma omp target update from(half[0 : n])
static void setsHalf(int n) {
  int *half = malloc(n * sizeof *half);
#pragma omp target data map(alloc : half[0 : n])
  {
    count(half, n / 2);
    // NOLINTNEXTLINE(clang-analyzer-*): the kernel is meant to have set it.
    expect(half[1] == 2);
  }
  free(half);
}

// CHECK: ompxray: no errors or warnings in 6 launches
int main(int argc, char **argv) {
  (void)argv;
  stopsShort(32 * argc);
  watchesOne(32 * argc);
  fetchesRows(32 * argc);
  setsHalf(1 << (14 + argc));
  return Failures;
}
