// An unmapped array joins the directive that maps its siblings, under the name
// that it has there. A struct's levels are mapped at once.
// RUN: %mend %rebuild %cc | FileCheck %s --match-full-lines --implicit-check-not=+#pragma
#include <stdlib.h>

static int Failures;
static void expect(int holds) { Failures += !holds; }

static void copy(int *into, const int *from, int count) {
#pragma omp target
  for (int i = 0; i < count; i++)
    into[i] = from[i] + 1;
}

static void region(int n) {
  int *first = calloc(n, sizeof *first), *second = calloc(n, sizeof *second);
  // CHECK: +#pragma omp target data map(tofrom : first[0 : n], second[0:n])
#pragma omp target data map(tofrom : first[0 : n])
  for (int t = 0; t < 3; t++)
    copy(second, first, n);
  expect(second[1] == 1);
  free(first), free(second);
}

static void resident(int n) {
  int *kept = calloc(n, sizeof *kept), *table = calloc(n, sizeof *table);
  // CHECK: +#pragma omp target enter data map(to : kept[0 : n], table[0:n])
#pragma omp target enter data map(to : kept[0 : n])
  for (int t = 0; t < 3; t++) {
    // It was read in place, so the host's changes now need an update.
    // CHECK: +#pragma omp target update to(table[0:n])
    table[0] = t;
#pragma omp target
    kept[0] += table[0];
  }
  // CHECK: +#pragma omp target exit data map(from : kept[0 : n]) map(release: table[0:n])
#pragma omp target exit data map(from : kept[0 : n])
  expect(kept[0] == 3);
  free(kept), free(table);
}

struct Mesh {
  int Count;
  int *Cells;
};

static void levels(void) {
  struct Mesh *mesh = malloc(sizeof *mesh);
  mesh->Count = 12;
  mesh->Cells = calloc(mesh->Count, sizeof *mesh->Cells);
  // CHECK: +#pragma omp target map(to: mesh[0:1]) map(tofrom: mesh->Cells[0:mesh->Count])
#pragma omp target
  for (int i = 0; i < mesh->Count; i++)
    mesh->Cells[i] += 2;
  expect(mesh->Cells[11] == 2);
  free(mesh->Cells), free(mesh);
}

// CHECK: ompxray: no errors or warnings in 7 launches
int main(void) {
  region(16);
  resident(16);
  levels();
  return Failures;
}
