// MPI's sends read host data and its receives write it, to the byte of a
// derived datatype, with one build of ompxray for both implementations.
// REQUIRES: cpu && llvm19 && !sanitized && !emulated
// DEFINE: %{mpi} = $(pkg-config --cflags --libs ompi-c)
// DEFINE: %{compile} = %s %{mpi} -o %t
// RUN: %rebuild %cc %{compile} && timeout 60 %t bug 2>&1 | %check
// RUN: %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
// REDEFINE: %{mpi} = $(pkg-config --cflags-only-I mpich) -lmpich
// RUN: %rebuild %cc %{compile} && timeout 60 %t bug 2>&1 | %check
// RUN: %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
// FIXED: ompxray: {{(rank 0: )?}}no errors or warnings in 5 launches{{$}}
#if __has_include(<mpi.h>)
#include <mpi.h>

enum { N = 8 };
static double grid[N][N], sums[N], halo[N], again[N], letter[N], sink[N];

int main(int count, char **words) {
  const int isFixed = count == 1;
  MPI_Init(&count, &words);
  const MPI_Comm self = MPI_COMM_SELF;
  MPI_Datatype column;
  MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Request requests[2], lasting;
  MPI_Recv_init(again, N, MPI_DOUBLE, 0, 1, self, &lasting);
  double total = 0;
  for (int i = 0; i < N; i++)
    letter[i] = 7;
#pragma omp target data map(to : grid, sums, halo, again)
  {
#pragma omp target
    for (int i = 0; i < N; i++)
      grid[i][3] = sums[i] = 1;
    // None of these reads what the kernel wrote.
    MPI_Sendrecv(&grid[0][2], 1, column, 0, 0, sink, N, MPI_DOUBLE, 0, 0, self,
                 MPI_STATUS_IGNORE);
    MPI_Send(sums, N, MPI_DOUBLE, MPI_PROC_NULL, 0, self);
    double *onDevice = sums;
#pragma omp target data use_device_ptr(onDevice)
    MPI_Allreduce(onDevice, sink, N, MPI_DOUBLE, MPI_SUM, self);

#pragma omp target update from(grid, sums) if (isFixed)
    // CHECK: the host reads grid[0][3] at @column
    MPI_Isend(&grid[0][3], 1, column, 0, 0, self, &requests[0]); // @column
    MPI_Irecv(halo, N, MPI_DOUBLE, 0, 0, self, &requests[1]);
    // CHECK: the host reads sums[0] at @reduced
    MPI_Allreduce(MPI_IN_PLACE, sums, N, MPI_DOUBLE, MPI_SUM, self); // @reduced
#pragma omp target map(total)
    total += grid[0][0];
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Start(&lasting);
    MPI_Send(letter, N, MPI_DOUBLE, 0, 1, self);
#pragma omp target map(total)
    total += grid[0][1];
    MPI_Wait(&lasting, MPI_STATUS_IGNORE);
#pragma omp target update to(again) if (isFixed)
    // CHECK: warning: kernel reads an old value [stale-device-read]
    // CHECK-NEXT: reads again[5]
#pragma omp target map(total)
    total += again[5];

    MPI_Irecv(halo, N, MPI_DOUBLE, 0, 2, self, &requests[1]); // @posted
    MPI_Send(letter, N, MPI_DOUBLE, 0, 2, self);
    for (int isDone = 0; !isDone;)
      MPI_Test(&requests[1], &isDone, MPI_STATUS_IGNORE);
#pragma omp target update to(halo) if (isFixed)
    // CHECK: reads halo[7]
    // CHECK: The host wrote to that section at @posted
#pragma omp target map(total)
    total += halo[7];
  }
  // CHECK: 4 warnings in 5 launches
  MPI_Request_free(&lasting);
  MPI_Type_free(&column);
  return MPI_Finalize() + (total < 0);
}
#endif
