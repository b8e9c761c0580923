! MPICH's mpi_f08 takes descriptors, and has sentinels of its own. Debian's
! module is gfortran's, so Inputs/mpich_f08_double.c stands in for one routine.
! REQUIRES: llvm22
! RUN: %build clang-19 -c $(pkg-config --cflags-only-I mpich) %S/../Inputs/mpich_f08_double.c -o %t.o
! RUN: %rebuild-fc %s %t.o -lmpich -o %t
! RUN: %t bug 2>&1 | %check
! RUN: %t 2>&1 | %clean
module binding
  use iso_c_binding
  integer(c_int), bind(c, name="MPIR_F08_MPI_IN_PLACE"), target :: mpi_in_place
  integer, parameter :: mpi_double = int(z'4c00080b'), mpi_comm_self = int(z'44000001'), mpi_max = int(z'58000001')
  interface mpi_allreduce
    subroutine mpi_allreduce_f08ts(input, output, count, datatype, op, comm, ierror)
      type(*), dimension(..) :: input, output
      integer :: count, datatype, op, comm
      integer, optional :: ierror
    end subroutine
  end interface
end module

program slices
  use binding
  implicit none
  real(8), allocatable :: grid(:, :), peaks(:)
  real(8) :: row(4)
  call start_mpi()
  allocate (grid(3, 4), peaks(4), source=0d0)
  !$omp target data map(to: grid, peaks)
  !$omp target
  grid(2, 3) = 1
  peaks(2) = 1
  !$omp end target
  ! The kernel has written nothing of this row.
  call mpi_allreduce(grid(1, :), row, 4, mpi_double, mpi_max, mpi_comm_self)
  !$omp target update from(grid, peaks) if (command_argument_count() == 0)
  ! CHECK: the host reads grid(2, 3) at @row
  call mpi_allreduce(grid(2, :), row, 4, mpi_double, mpi_max, mpi_comm_self) ! @row
  ! CHECK: the host reads peaks(2) at @peaks
  call mpi_allreduce(mpi_in_place, peaks, 4, mpi_double, mpi_max, mpi_comm_self) ! @peaks
  !$omp end target data
  ! CHECK: 2 warnings in 1 launch
  call finish_mpi()
end program
