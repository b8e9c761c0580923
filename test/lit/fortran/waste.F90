! Each kind of waste, in Fortran's words. The argument chooses the kind.
! REQUIRES: cpu && !llvm19 && !llvm21
! RUN: %rebuild-fc %s -O1 -o %t
! RUN: %rebuild-fc %s -O1 -DFIXED -o %t.fixed
! RUN: for case in 1 2 3 4; do %ompxray --waste=on %t $case; done 2>&1 \
! RUN:   | %check --implicit-check-not='{{map item|unnamed|#pragma|\[0:}}'
! RUN: for case in 1 2 3 4; do %ompxray --waste=on %t.fixed $case 2>&1 \
! RUN:   | FileCheck %s --check-prefix=FIXED || exit 1; done
! FIXED: ompxray: no wasted transfers or allocations were found
! FIXED: ompxray: no errors or warnings in {{[0-9]+}} launch
#ifdef FIXED
#define EITHER(bug, fix) fix
#else
#define EITHER(bug, fix) bug
#endif

module cases
  implicit none
  integer, parameter :: n = 40000
contains
  ! CHECK-DAG: depth {{.*}} [redundant-transfer]
  ! CHECK: map it once, with !$omp target data around
  subroutine in_a_loop(depth, total)
    real(8) :: depth(n), total
    integer :: step, i
#ifdef FIXED
    !$omp target data map(to: depth)
#endif
    do step = 1, 20
      !$omp target teams distribute parallel do map(to: depth) reduction(+: total)
      do i = 1, n
        total = total + depth(i)
      end do
    end do
#ifdef FIXED
    !$omp end target data
#endif
  end subroutine

  ! CHECK: depth {{.*}} [unused-transfer]
  subroutine overwritten(depth, total)
    real(8) :: depth(n), total
    integer :: i
    !$omp target teams distribute parallel do map(EITHER(tofrom, from): depth)
    do i = 1, n
      depth(i) = -i
    end do
    total = sum(depth)
  end subroutine

  ! CHECK: spare {{.*}} [unused-mapping]
  subroutine untouched(depth, spare, total)
    real(8) :: depth(n), spare(n), total
    integer :: i
    !$omp target data map(to: depth) EITHER(map(to: spare), )
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + depth(i)
    end do
    !$omp end target data
  end subroutine

  ! CHECK: depth {{.*}} [oversized-section]
  ! CHECK-NEXT: map only the part that kernels use: depth(1) to depth({{[67][0-9]}})
  subroutine one_corner(depth, total)
    real(8) :: depth(:), total
    integer :: i
    !$omp target teams distribute parallel do reduction(+: total) &
    !$omp& map(to: depth(1:EITHER(size(depth, 1), 64)))
    do i = 1, 64
      total = total + depth(i)
    end do
  end subroutine
end module

program waste
  use cases
  implicit none
  real(8), allocatable :: depth(:), spare(:)
  real(8) :: total
  character :: choice
  integer :: i
  depth = [(i, i = 1, n)]
  spare = 2 * depth
  total = 0
  call get_command_argument(1, choice)
  if (choice == '1') call in_a_loop(depth, total)
  if (choice == '2') call overwritten(depth, total)
  if (choice == '3') call untouched(depth, spare, total)
  if (choice == '4') call one_corner(depth, total)
  print *, total
end program
