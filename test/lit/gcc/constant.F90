! A kernels construct copies its scalars back, also into a parameter.
! REQUIRES: cpu
! RUN: %rebuild-gfortran -fopenacc %s -o %t
! RUN: %rebuild-gfortran -fopenacc %s -DFIXED -o %t.fixed
! RUN: %t 2>&1 | FileCheck %s
! RUN: %t.fixed 2>&1 | %clean
! CHECK: warning: a copy back writes to read-only memory [kernel-fault]
! CHECK-NEXT: shape (4 bytes)
! CHECK: a parameter or a literal
! CHECK: fix: give it copyin(shape)
subroutine paint(cells, shape)
  integer :: cells(8), shape
#ifdef FIXED
  !$acc kernels copyin(shape)
#else
  !$acc kernels
#endif
  cells = shape
  !$acc end kernels
end subroutine

program main
  integer, parameter :: circle = 2
  integer :: cells(8)
  call paint(cells, circle)
  if (any(cells /= circle)) stop 1
end program
