// Device memory that is released while a request holds its address, and calls
// whose bytes are not followed.
// REQUIRES: llvm19
// DEFINE: %{fixed} = %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
// RUN: %rebuild %cc %s -O0 %with-open-mpi -o %t
// RUN: %t bug 2>&1 | %check
// RUN: %{fixed}
// RUN: %rebuild %cc %s -O2 %with-mpich -o %t
// RUN: %t bug 2>&1 | %check
// RUN: %{fixed}
// RUN: %t free request 2>&1 | FileCheck %s --check-prefix=UNFOLLOWED
// FIXED: ompxray: {{(rank 0: )?}}no errors or warnings in 1 launch{{$}}
#if __has_include(<mpi.h>)
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>

// The runtime keeps blocks of this size in a pool, so the mistakes do no harm.
enum { N = 16 };

int main(int count, char **words) {
  const int isFixed = count != 2, device = omp_get_default_device();
  MPI_Init(&count, &words);
  const MPI_Comm self = MPI_COMM_SELF;
  double *edge = calloc(N, sizeof *edge), host[N] = {0};
  MPI_Request requests[2];

  // CHECK: warning: device memory is unmapped while an MPI request needs it [dangling-device-pointer]
  // CHECK-NEXT: edge[0:N] (128 bytes), mapped at @region, is unmapped at @region
  // CHECK: MPI_Isend was given its device address at @sent.
  MPI_Irecv(host, N, MPI_DOUBLE, 0, 0, self, &requests[0]);
#pragma omp target data map(alloc : edge[0 : N]) // @region
  {
#pragma omp target
    for (int i = 0; i < N; i++)
      edge[i] = i;
#pragma omp target data use_device_ptr(edge)
    MPI_Isend(edge, N, MPI_DOUBLE, 0, 0, self, &requests[1]); // @sent
    if (isFixed)
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

  // The request has moved, so only its wait shows that it was pending.
  // CHECK: warning: device memory is freed while an MPI request needs it
  // CHECK: is freed at @freed
  // CHECK-NEXT: at @waited
  // CHECK-NEXT: MPI_Irecv was given its device address at @posted.
  double *inbox = omp_target_alloc(2 * sizeof host, device);
  MPI_Irecv(inbox + N, N, MPI_DOUBLE, 0, 0, self, &requests[0]); // @posted
  requests[1] = requests[0];
  requests[0] = MPI_REQUEST_NULL;
  MPI_Send(host, N, MPI_DOUBLE, 0, 0, self);
  if (isFixed)
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  omp_target_free(inbox, device);            // @freed
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE); // @waited

  // CHECK: MPI_Recv_init was given its device address at @made.
  // CHECK-NEXT: MPI_Start goes on with that request
  double *slot = omp_target_alloc(sizeof host, device);
  MPI_Recv_init(slot, N, MPI_DOUBLE, 0, 0, self, &requests[0]); // @made
  for (int round = 0; round < 2 - isFixed; round++) {
    MPI_Start(&requests[0]);
    MPI_Send(host, N, MPI_DOUBLE, 0, 0, self);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (round == 0)
      omp_target_free(slot, device);
  }
  MPI_Request_free(&requests[0]);

  // A wait that ompxray does not see is no mistake.
  int (*volatile unseenWait)(MPI_Request *, MPI_Status *) = MPI_Wait;
  double *spare = omp_target_alloc(sizeof host, device);
  MPI_Irecv(spare, N, MPI_DOUBLE, 0, 0, self, &requests[0]);
  MPI_Send(host, N, MPI_DOUBLE, 0, 0, self);
  unseenWait(&requests[0], MPI_STATUS_IGNORE);
  omp_target_free(spare, device);

  // The program still gets its own status, and its own errors.
  MPI_Status status;
  int received = 0;
  MPI_Sendrecv(host, 3, MPI_DOUBLE, 0, 7, edge, N, MPI_DOUBLE, 0, MPI_ANY_TAG,
               self, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &received);
  if (received != 3 || status.MPI_TAG != 7)
    abort();
  MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
  if (!isFixed && !MPI_Send(host, 1, MPI_DATATYPE_NULL, 0, 0, self))
    abort();

  // UNFOLLOWED: not checked: some buffers that MPI sends
  // UNFOLLOWED-NEXT: no errors or warnings in 1 launch
  if (count == 3) {
    MPI_Irecv(edge, N, MPI_DOUBLE, 0, 0, self, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Send(host, N, MPI_DOUBLE, 0, 0, self);
  }
  // CHECK: 3 warnings in 1 launch
  MPI_Finalize();
  free(edge);
}
#endif
