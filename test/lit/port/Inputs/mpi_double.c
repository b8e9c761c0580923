// A test double of MPI, whose message arrives only in the wait.
#include "mpi.h"

static int *awaited;

int MPI_Irecv(void *buffer, int count, int type, int source, int tag, int ranks,
              MPI_Request *request) {
  awaited = buffer;
  return 0;
}

int MPI_Wait(MPI_Request *request, void *status) {
  awaited[0] += 5;
  return 0;
}
