// The verdict follows the device copy as it changes, whatever the host holds.
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --implicit-check-not=warning:
#include "guard.h"
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
  double *data;
} state;

static void launch(const char *step) {
  int use = usePointers;
  fprintf(stderr, "%s\n", step);
#pragma omp target teams num_teams(1)
  if (use)
    state.data[0] = 1;
}

int main(void) {
  double *host = malloc(64), *block = omp_target_alloc(64, 0);
  state.data = host;
#pragma omp target enter data map(alloc : state)
  launch("never copied");
  state.data = block;
#pragma omp target update to(state)
  state.data = host;
  launch("only the host has a host pointer");
#pragma omp target update to(state)
  state.data = block;
  launch("only the device has it");
  // CHECK: only the device has it
  // CHECK-NEXT: warning: kernel receives a host pointer
#pragma omp target is_device_ptr(block)
  state.data = block;
#pragma omp target update to(state)
  launch("mended");
  omp_target_free(block, 0);
  launch("freed");
  // CHECK: freed
  // CHECK-NEXT: warning: kernel receives freed device memory [dangling-device-pointer]
  // CHECK-NEXT: state.data = 0x
  // CHECK: ompxray: 2 warnings in 6 launches
  free(host);
}
