// Pointers in mapped structs, tables and globals, judged in the device copy.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %cc %s -O0 -fopenmp-offload-mandatory -o %t.no-host-version
// RUN: %ompxray %t.no-host-version 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "guard.h"
#include <omp.h>
#include <stdlib.h>

struct grid {
  int n;
  double *flux;
};

struct solver {
  struct grid *grid;
};

#pragma omp begin declare target
struct grid settings;
#pragma omp end declare target

static double *newArray(void) { return calloc(8, sizeof(double)); }

static void shallowCopy(int use) {
  struct grid g = {8, newArray()};
#ifdef FIXED
#pragma omp target map(to : g, g.flux[0 : 8])
#else
#pragma omp target map(to : g) // @shallow
#endif
  if (use)
    g.flux[0] = 1;
  // CHECK: warning: kernel receives a host pointer [unmapped-member]
  // CHECK-NEXT: g.flux = 0x{{.*}} (double *), in the device copy of g (16 bytes), mapped at @shallow
  // CHECK: fix: add map(tofrom: g.flux[0:g.n]) here, if g.n is always its length (in this run, 8 doubles)
}

static void throughMappedObjects(int use) {
  static struct grid inner;
  static struct solver solver = {&inner};
  double *flux = inner.flux = newArray();
#pragma omp target enter data map(to : solver, solver.grid[0 : 1])
#ifdef FIXED
#pragma omp target enter data map(to : solver.grid->flux[0 : 8])
#endif
#pragma omp target enter data map(to : flux[0 : 8]) // @flux
  for (int round = 0; round < 3; round++) {
#pragma omp target teams num_teams(1)
    if (use)
      solver.grid->flux[0] = 1;
  }
  // CHECK: solver.grid->flux = 0x
  // CHECK: the start of flux[0:8] (64 bytes), mapped at @flux
  // CHECK-NEXT: this pointer was not attached to it
}

static void tables(int use) {
  double **rows = malloc(4 * sizeof *rows);
  static struct grid patches[3];
  for (int r = 0; r < 4; r++)
    rows[r] = newArray();
  patches[2].flux = newArray();
#pragma omp target enter data map(to : rows[0 : 4], patches)
#ifdef FIXED
  for (int r = 0; r < 4; r++) {
#pragma omp target enter data map(to : rows[r][0 : 8])
  }
#pragma omp target enter data map(to : patches[2].flux[0 : 8])
#endif
#pragma omp target
  if (use)
    rows[3][0] = patches[2].flux[0];
  // CHECK: rows[0] = 0x{{.*}} (double *), and 3 more likewise
  // CHECK: fix: after the table, map each element's data in a loop
  // CHECK: patches[2].flux = 0x
}

static void copiedByHand(int use) {
  struct grid g = {8, newArray()}, *copy = omp_target_alloc(sizeof g, 0);
#ifdef FIXED
  g.flux = omp_target_alloc(64, 0);
#endif
  omp_target_memcpy(copy, &g, sizeof g, 0, 0, 0, omp_get_initial_device());
#pragma omp target is_device_ptr(copy)
  if (use)
    copy->flux[0] = 1;
  // CHECK: copy->flux = 0x{{.*}}, in a block of 16 bytes from omp_target_alloc
  // CHECK: fix: store a device address in the object before copying it
}

static void global(int use) {
  settings.flux = newArray();
#pragma omp target update to(settings)
#ifdef FIXED
#pragma omp target enter data map(to : settings.flux[0 : 8])
#endif
#pragma omp target
  if (use)
    settings.flux[0] = 1;
  // CHECK: settings.flux = 0x{{.*}} settings (16 bytes), a declare target global
}

int main(void) {
  shallowCopy(usePointers);
  throughMappedObjects(usePointers);
  tables(usePointers);
  copiedByHand(usePointers);
  global(usePointers);
  // CHECK: 3 times: solver.grid->flux
  // CHECK: ompxray: 6 warnings in 7 launches
}
