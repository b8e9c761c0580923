! Fortran's sentinels, statuses and indices, with the mpif.h of both libraries.
! REQUIRES: llvm22
! DEFINE: %{run} = %t bug 2>&1 | FileCheck %s
! DEFINE: %{fixed} = %t 2>&1 | FileCheck %s --check-prefix=FIXED --implicit-check-not=ompxray:
! RUN: %rebuild-fc %s -DOPEN_MPI -I/usr/lib/%multiarch/openmpi/include -L/usr/lib/%multiarch/openmpi/lib -lmpi_mpifh -lmpi -o %t
! RUN: %run-open-mpi %{run}
! RUN: %run-open-mpi %{fixed}
! RUN: %rebuild-fc %s -O2 -I/usr/include/%multiarch/mpich -lmpichfort -lmpich -o %t
! RUN: %run-mpich %{run}
! RUN: %run-mpich %{fixed}
! FIXED-COUNT-3: ompxray: rank {{[0-2]}}: no errors or warnings in 2 launches{{$}}
program bindings
  implicit none
#ifdef OPEN_MPI
  ! The rest of its mpif.h is for gfortran only.
  include 'mpif-config.h'
  include 'mpif-constants.h'
  include 'mpif-handles.h'
  include 'mpif-sentinels.h'
#else
  include 'mpif.h'
#endif
  real(8), allocatable :: blocks(:), inbox(:), far(:)
  real(8) :: news(4), total
  integer(mpi_address_kind) :: place(1)
  integer :: requests(2), rank, which, absolute, status, i
  logical :: fixed
  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  fixed = command_argument_count() == 0 .or. rank /= 1
  allocate (blocks(3), inbox(8), far(4), source=0d0)
  news = 5
  !$omp target data map(to: blocks, inbox, far)
  !$omp target
  do i = 1, 8
    inbox(i) = -1
  end do
  blocks(rank + 1) = 1
  far(3) = 1
  !$omp end target
  !$omp target update from(blocks, far) if (fixed)

  ! CHECK-DAG: the host reads blocks(2)
  call mpi_allgather(mpi_in_place, 0, mpi_datatype_null, blocks, 1, mpi_double_precision, mpi_comm_world, status)

  ! CHECK-DAG: the host reads far(3)
  call mpi_get_address(far(3), place(1), status)
  call mpi_type_create_hindexed(1, [1], place, mpi_double_precision, absolute, status)
  call mpi_type_commit(absolute, status)
  call mpi_sendrecv(mpi_bottom, 1, absolute, 0, 0, news, 4, mpi_double_precision, 0, 0, mpi_comm_self, &
                    mpi_status_ignore, status)

  ! Only inbox(1:2) arrives.
  requests(1) = mpi_request_null
  call mpi_recv_init(inbox, 8, mpi_double_precision, mpi_any_source, 0, mpi_comm_self, requests(2), status)
  call mpi_start(requests(2), status)
  call mpi_send(news, 2, mpi_double_precision, 0, 0, mpi_comm_self, status)
  call mpi_waitany(2, requests, which, mpi_status_ignore, status)
  call mpi_irecv(inbox(5), 4, mpi_double_precision, mpi_proc_null, 0, mpi_comm_self, requests(1), status)
  call mpi_waitall(2, requests, mpi_statuses_ignore, status)
  !$omp target update to(inbox(1:2)) if (fixed)
  ! CHECK-DAG: reads inbox(2)
  !$omp target map(from: total)
  total = inbox(2) + inbox(3) + inbox(8)
  !$omp end target
  !$omp end target data
  ! CHECK-DAG: rank 1: 3 warnings in 2 launches
  call mpi_finalize(status)
end program
