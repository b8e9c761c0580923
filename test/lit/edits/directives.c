// Edits that insert a directive, and where they put it.
// RUN: %mend %rebuild %cc | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=SOURCE --input-file=%t.dir/directives.c
// RUN: %mend %rebuild %cc -O0 | FileCheck %s --match-full-lines
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

static void add(int *cells, int count) {
#pragma omp target
  for (int i = 0; i < count; i++)
    cells[i]++;
}

// The copy stays out of the loop that reads, and inside the rare branch.
// SOURCE: {{^}}    if (t == 2) {
// SOURCE-NEXT: {{^}}#pragma omp target update from(grid[0 : n])
// SOURCE-NEXT: for (
static void fetches(int n) {
  int *grid = calloc(n, sizeof *grid);
#pragma omp target data map(to : grid[0 : n])
  for (int t = 0; t < 4; t++) {
    add(grid, n);
    if (t == 2) {
      for (int i = 0; i < n; i++)
        expect(grid[i] == 3);
    }
  }
  free(grid);
}

// In the loop, the copy would undo the kernel's work.
// SOURCE: {{^}}  table[1] = 20;
// SOURCE-NEXT: {{^}}#pragma omp target update to(table[0 : n])
static void sends(int n) {
  int *table = calloc(n, sizeof *table);
#pragma omp target enter data map(to : table[0 : n])
  table[0] = 10;
  table[1] = 20;
  for (int t = 0; t < 3; t++)
    add(table, n);
#pragma omp target exit data map(from : table[0 : n])
  expect(table[1] == 23);
  free(table);
}

// The section is named by the callee's parameters.
// SOURCE: {{^}}#pragma omp target update from(values[0 : size])
// SOURCE-NEXT: return values[0];
static int firstAfterStep(int *values, int size) {
#pragma omp target
  for (int i = 0; i < size; i++)
    values[i] += 5;
  return values[0];
}

// SOURCE: {{^}}    left[0]--;
// SOURCE-NEXT: {{^}}#pragma omp target update from(left)
// SOURCE-NEXT: } while
static void conditions(int n) {
  int *data = calloc(n, sizeof *data), left[1] = {3}, rounds = 0;
#pragma omp target data map(to : data[0 : n])
  expect(firstAfterStep(data, n) == 5);
#pragma omp target data map(to : left)
  do {
#pragma omp target
    left[0]--;
  } while (left[0] > 0 && ++rounds < 9);
  expect(rounds == 2);
  free(data);
}

// SOURCE: {{^}}#pragma omp target exit data map(delete: kept[0 : n])
// SOURCE-NEXT: free(kept);
static void lifetimes(int n) {
  int *kept = calloc(n, sizeof *kept);
#pragma omp target enter data map(to : kept[0 : n])
  free(kept);
}

// CHECK: ompxray: fixed {{.*}} in 1 file; rebuild {{.*}}
// CHECK-NEXT: ompxray: no errors or warnings in 11 launches
int main(void) {
  fetches(32);
  sends(32);
  conditions(32);
  lifetimes(32);
  return Failures;
}
