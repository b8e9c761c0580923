// A test double of MPI_Allreduce in MPICH's mpi_f08, over MPICH's C binding. It
// takes arrays of rank 1 with up to 16 doubles, and a contiguous output.
#if __has_include(<mpi.h>)
#include <mpi.h>
#include <stddef.h>

typedef struct {
  char *data;
  size_t elementSize;
  int version, rankAndType;
  ptrdiff_t lower, extent, stride;
} Descriptor;

void start_mpi_(void) { MPI_Init(NULL, NULL); }
void finish_mpi_(void) { MPI_Finalize(); }

void mpi_allreduce_f08ts_(const Descriptor *input, const Descriptor *output,
                          const int *count, const int *datatype, const int *op,
                          const int *comm, int *ierror) {
  const int isInPlace = input->data == (char *)&MPIR_F08_MPI_IN_PLACE;
  double packed[16];
  for (int i = 0; i < *count && !isInPlace; i++)
    packed[i] = *(double *)(input->data + i * input->stride);
  const int result = MPI_Allreduce(isInPlace ? MPI_IN_PLACE : packed,
                                   output->data, *count, *datatype, *op, *comm);
  if (ierror)
    *ierror = result;
}
#endif
