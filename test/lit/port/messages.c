// What a request receives is sent to the device only after its wait.
// RUN: %clang -c %S/Inputs/mpi_double.c -o %t.o
// RUN: %port %S/Inputs/mpi.h %s -- %rebuild %cc %t.o | FileCheck %s
// RUN: grep -A1 '^    MPI_Wait' %t.dir/new/messages.c | grep 'update to(halo'
#if __has_include("Inputs/mpi.h")
#include "Inputs/mpi.h"
#else
#include "mpi.h"
#endif

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
  int *halo = calloc(100, sizeof *halo), *cells = calloc(100, sizeof *cells);
  for (int step = 0; step < 3 * count; step++) {
    MPI_Request request;
    MPI_Irecv(halo, 100, 0, 0, 0, 0, &request);
#pragma omp target
    cells[1] += 1;
    MPI_Wait(&request, NULL);
#pragma omp target
    cells[0] += halo[0];
  }
  printf("%d\n", cells[0]);
}
// CHECK-NOT: fixed:
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
