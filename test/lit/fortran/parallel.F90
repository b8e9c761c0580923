! Parallel kernels give the right results, also on the CPU device. flang 19 cannot
! compile teams.
! REQUIRES: !llvm19
! RUN: %fc %s -o %t
! RUN: %rebuild-fc %s -g -O2 -o %t.rebuilt
! RUN: %if plain-flang && cpu %{ env OMP_NUM_THREADS=3 %ompxray %t 2>&1 | %clean %}
! RUN: env OMP_NUM_THREADS=3 %t.rebuilt 2>&1 | %clean
program parallel
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer :: visits(n), total, i, j, none, threads
  logical :: on_host
  visits = 0
  total = 0
  none = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, n
    visits(i) = visits(i) + 1
    total = total + i
  end do
  !$omp target teams distribute
  do j = 0, 9
    !$omp parallel do
    do i = 1, 10
      visits(10*j + i) = visits(10*j + i) + 1
    end do
  end do
  !$omp target teams distribute parallel do
  do i = 1, none
    visits(i) = 0
  end do
  !$omp target map(from: on_host, threads)
  on_host = omp_is_initial_device()
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) threads = omp_get_num_threads()
  !$omp end parallel
  !$omp end target
  if (any(visits /= 2) .or. total /= 5050 .or. on_host .or. threads > 2) stop 1
end program
