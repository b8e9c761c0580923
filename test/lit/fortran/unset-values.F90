! A private accumulator that is never cleared, and padding that is scaled and
! assigned but not used.
! REQUIRES: !llvm19
! RUN: %rebuild-fc %s -g -o %t
! RUN: %rebuild-fc %s -g -O2 -o %t.optimized
! RUN: %rebuild-fc %s -g -DFIXED -o %t.fixed
! RUN: %status any %t 2>&1 | FileCheck %s
! RUN: %status any %t.optimized 2>&1 | FileCheck %s
! RUN: %t.fixed 2>&1 | %clean
program unset
  implicit none
  real(8) :: column, level(8), depth(8), padded(8)
  real(8), allocatable :: kept(:)
  integer :: i, k

  !$omp target map(from: padded)
  padded(1) = 1
  do i = 1, 8
    padded(i) = 2 * padded(i)
  end do
  !$omp end target
  kept = padded
  if (kept(1) /= 2) stop 1

  ! CHECK: A kernel computed it from column
  ! CHECK: ompxray: 1 error in 2 launches
  level = 1
  !$omp target teams distribute parallel do private(column, k) map(to: level) map(from: depth)
  do i = 1, 8
#ifdef FIXED
    column = 0
#endif
    do k = 1, 8
      column = column + level(k)
    end do
    depth(i) = column
  end do
  if (depth(1) < 0) stop 2
end program
