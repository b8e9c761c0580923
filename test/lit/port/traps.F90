! What Fortran does to arrays without naming their elements.
! REQUIRES: llvm22
! RUN: %port %s -- %rebuild %flang | FileCheck %s
! CHECK: update from(listed)
! CHECK: ompxray: not kept on the device between all its kernels:
! CHECK-DAG: grid: a kernel is given a section of it that has gaps
! CHECK-DAG: its pointer is assigned
! CHECK: {{^}}status 0
! CHECK-NEXT: right on another input
program traps
  implicit none
  real(8), allocatable :: grid(:, :), old(:), new(:), spare(:), growing(:), parsed(:)
  real(8) :: listed(40)
  character(4) :: text
  integer :: step, other, number
  namelist /shown/ listed
  other = command_argument_count()
  allocate(grid(30, 30), old(100), new(100), growing(100), parsed(100))
  grid = 0
  old = 1
  new = 5
  growing = 0
  parsed = 0
  listed = 0
  do step = 1, 3
    call raise(grid, 900)
    if (other > 0) then
      call raise(grid(2, :), 30)
    end if
  end do
  do step = 1, 4 + other
    call raise(old, 100)
    call move_alloc(old, spare)
    call move_alloc(new, old)
    call move_alloc(spare, new)
  end do
  do step = 1, 3
    call raise(growing, size(growing))
    if (other > 0) then
      growing = [growing, 0d0]
    end if
  end do
  do step = 1, 3
    call raise(listed, 40)
    if (other > 0) then
      write(*, nml=shown)
    end if
  end do
  text = merge('none', '12  ', other > 0)
  do step = 1, 3
    call raise(parsed, 100)
    read(text, *, err=10) number
  end do
10 print *, sum(grid), sum(old), sum(new), sum(growing), sum(parsed)
contains
  subroutine raise(values, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: values(n)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      values(i) = values(i) + 1
    end do
  end subroutine
end program
