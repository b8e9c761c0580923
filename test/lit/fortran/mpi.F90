! MPI's Fortran binding passes everything by reference, with handles of its own.
! REQUIRES: cpu && llvm22
! RUN: %rebuild-fc %s -I/usr/lib/%multiarch/openmpi/include -L/usr/lib/%multiarch/openmpi/lib -lmpi_mpifh -lmpi -o %t
! RUN: %t bug 2>&1 | %check
! RUN: %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
! FIXED: ompxray: {{(rank 0: )?}}no errors or warnings in 2 launches{{$}}
program exchange
  implicit none
  ! The rest of mpif.h is for gfortran only.
  include 'mpif-config.h'
  include 'mpif-constants.h'
  include 'mpif-handles.h'
  include 'mpif-sentinels.h'
  real(8), allocatable :: outbox(:), inbox(:), norms(:)
  real(8) :: last
  integer :: requests(2), status
  logical :: fixed
  fixed = command_argument_count() == 0
  call mpi_init(status)
  allocate (outbox(16), inbox(16), norms(2))
  outbox = 1
  inbox = 0
  norms = 0
  !$omp target data map(to: outbox, inbox, norms)
  !$omp target
  outbox(9) = 2
  norms(2) = 3
  !$omp end target
  !$omp target update from(outbox, norms) if (fixed)
  ! CHECK: the host reads outbox(9) at @sent
  call mpi_isend(outbox, 16, mpi_double_precision, 0, 0, mpi_comm_self, requests(1), status) ! @sent
  call mpi_irecv(inbox, 16, mpi_double_precision, 0, 0, mpi_comm_self, requests(2), status) ! @received
  call mpi_waitall(2, requests, mpi_statuses_ignore, status)
  ! CHECK: the host reads norms(2) at @reduced
  call mpi_allreduce(mpi_in_place, norms, 2, mpi_double_precision, mpi_sum, mpi_comm_self, status) ! @reduced
  !$omp target update to(inbox) if (fixed)
  ! CHECK: reads inbox(16)
  ! CHECK: The host wrote to that section at @received
  !$omp target map(from: last)
  last = inbox(16)
  !$omp end target
  !$omp end target data
  ! CHECK: 3 warnings in 2 launches
  call mpi_finalize(status)
end program
