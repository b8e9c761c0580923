! A main program's arrays, which its own procedures use, keep their names. An
! unset value is followed into the temporary that a print statement gets.
! REQUIRES: cpu
! RUN: %rebuild-gfortran -fopenacc -O1 %s -DSENT=create -o %t
! RUN: %rebuild-gfortran -fopenacc -O1 %s -DSENT=copyin -o %t.fixed
! RUN: { %t 2>&1 || true; } | FileCheck %s --implicit-check-not='{{FRAME|CHAIN}}'
! RUN: %t.fixed 2>&1 >/dev/null | %clean
! CHECK: ompxray: error: {{.*}} [uninitialized-read]
! CHECK: weight(1)
program main
  implicit none
  real(8), allocatable :: field(:), weight(:)
  allocate(field(8), weight(8), source=1d0)
  !$acc data copy(field) SENT(weight)
  call scale
  !$acc end data
  print *, sum(field)
contains
  subroutine scale
    integer :: i
    !$acc parallel loop
    do i = 1, 8
      field(i) = field(i) * weight(i)
    end do
  end subroutine
end program
