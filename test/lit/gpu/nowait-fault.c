// A nowait kernel's fault surfaces later, and is still blamed on it.
// REQUIRES: nvidia
// RUN: %cc %s -o %t
// RUN: %status 134 %ompxray %t 2>&1 | %check
// CHECK: warning: kernel receives a host pointer
// CHECK: [kernel-fault]
// CHECK: at @launch in main
// CHECK: warning: cells = 0x
#include <stdlib.h>

int main(void) {
  int *cells = calloc(64, sizeof *cells);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp target teams distribute parallel for nowait // @launch
    for (int i = 0; i < 64; i++)
      cells[i] = i;
#pragma omp taskwait
  }
}
