// What arrives in a halo does not hide the old values beside it.
// REQUIRES: llvm19
// DEFINE: %{faulty} = %t bug 2>&1 | %check
// DEFINE: %{fixed} = %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
// RUN: %rebuild %cc %s -O0 %with-open-mpi -o %t
// RUN: %run-open-mpi %{faulty}
// RUN: %run-open-mpi %{fixed}
// RUN: %rebuild %cc %s -O2 %with-mpich -o %t
// RUN: %run-mpich %{faulty}
// RUN: %run-mpich %{fixed}
// FIXED-COUNT-3: ompxray: rank {{[0-2]}}: no errors or warnings in 1 launch{{$}}
#if __has_include(<mpi.h>)
#include <mpi.h>

static _Alignas(64) double sent[8], summed[8], tail[8], edge[8];
static volatile double sink;

int main(int count, char **words) {
  MPI_Init(&count, &words);
  const MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  MPI_Comm_rank(world, &rank);
  const int isFixed = count == 1 || rank != 1, left = (rank + 2) % 3,
            right = (rank + 1) % 3;
  double news = 9, other = 0;
  MPI_Request requests[3];
#pragma omp target data map(to : sent, summed, tail, edge)
  {
#pragma omp target
    for (int i = 0; i < 8; i++)
      sent[i] = summed[i] = tail[i] = edge[i] = 1;
#pragma omp target update from(sent, summed, tail, edge) if (isFixed)

    // The probe makes the halo arrive before the boundary is sent.
    MPI_Isend(&news, 1, MPI_DOUBLE, right, 0, world, &requests[0]);
    MPI_Probe(left, 0, world, MPI_STATUS_IGNORE);
    MPI_Irecv(&sent[0], 1, MPI_DOUBLE, left, 0, world, &requests[1]);
    // CHECK: the host reads sent[1] at @sent
    MPI_Isend(&sent[1], 1, MPI_DOUBLE, left, 1, world, &requests[2]); // @sent
    MPI_Recv(&other, 1, MPI_DOUBLE, right, 1, world, MPI_STATUS_IGNORE);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);

    MPI_Sendrecv(&news, 1, MPI_DOUBLE, right, 2, summed, 1, MPI_DOUBLE,
                 MPI_ANY_SOURCE, 2, world, MPI_STATUS_IGNORE);
    // CHECK: the host reads summed[1] at @summed
    sink = summed[1]; // @summed

    MPI_Irecv(tail, 4, MPI_DOUBLE, left, 3, world, &requests[0]);
    MPI_Irecv(edge, 1, MPI_DOUBLE, MPI_PROC_NULL, 3, world, &requests[1]);
    MPI_Send(&news, 1, MPI_DOUBLE, right, 3, world);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    // CHECK: the host reads tail[2] at @tail
    sink = tail[2]; // @tail
    // CHECK: the host reads edge[0] at @edge
    sink = edge[0]; // @edge
  }
  // CHECK: rank 1: 4 warnings in 1 launch
  return MPI_Finalize();
}
#endif
