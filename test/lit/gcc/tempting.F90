! Correct OpenACC that looks wrong, or that GCC compiles in its own way.
! REQUIRES: cpu
! RUN: %rebuild-gfortran -fopenacc %s -O0 -o %t.0
! RUN: %rebuild-gfortran -fopenacc %s -O2 -o %t.2
! RUN: %t.0 2>&1 | grep -v 'lacks their types' | %clean
! RUN: %t.2 2>&1 | grep -v 'lacks their types' | %clean
module tempting
  implicit none
  integer, parameter :: n = 32
  type mesh
    real(8), allocatable :: cells(:, :)
    real(8), pointer :: unused(:) => null()
  end type
contains
  ! GCC updates the originals here.
  subroutine reduces_in_kernels(a, total, least)
    real(8) :: a(n, n), total, least
    integer :: i, j
    total = 0
    least = huge(least)
    !$acc kernels
    !$acc loop independent reduction(+: total) reduction(min: least)
    do j = 1, n
      !$acc loop independent reduction(+: total) reduction(min: least)
      do i = 1, n
        total = total + a(i, j)
        if (a(i, j) < least) least = a(i, j)
      end do
    end do
    !$acc end kernels
  end subroutine

  ! Scalars are private with no clause, and one queue orders its work.
  subroutine smooths(a, b)
    real(8) :: a(:, :), b(:, :), mean
    integer :: i, j
    !$acc parallel loop gang present(a, b) async(3)
    do j = 2, n - 1
      !$acc loop vector
      do i = 2, n - 1
        mean = (a(i - 1, j) + a(i + 1, j)) / 2
        b(i, j) = mean
      end do
    end do
    !$acc parallel loop collapse(2) default(present) async(3)
    do j = 2, n - 1
      do i = 2, n - 1
        a(i, j) = b(i, j)
      end do
    end do
  end subroutine

  subroutine scales(a, by)
    real(8) :: a(n, n)
    real(8), optional :: by(n)
    integer :: j
    !$acc parallel loop copyin(by)
    do j = 1, n
      if (present(by)) a(1, j) = a(1, j) * by(j)
    end do
  end subroutine

  ! The counter and the temporary are gone before anyone waits.
  subroutine doubles_later(a)
    real(8) :: a(n, n), twice
    real(8), parameter :: factors(2) = [2d0, 0.5d0]
    integer :: i, k
    do k = 1, 2
      !$acc kernels present(a) async(1)
      !$acc loop independent
      do i = 1, n
        twice = a(i, 1) * factors(k)
        a(i, 1) = twice
      end do
      !$acc end kernels
    end do
  end subroutine

  ! A row is not contiguous, and what lies between its elements stays.
  subroutine sends_row
    real(8) :: grid(4, 4)
    grid = 0
    !$acc data copy(grid)
    !$acc kernels
    grid = 1
    !$acc end kernels
    grid(4, :) = 9
    !$acc update device(grid(4:4, 1:4))
    !$acc end data
    if (sum(grid) /= 48) stop 2
  end subroutine

  subroutine copies_blocks
    type(mesh), allocatable :: blocks(:)
    allocate(blocks(2))
    allocate(blocks(2)%cells(2, 2), source=1d0)
    !$acc enter data copyin(blocks)
    !$acc enter data copyin(blocks(2)%cells)
    !$acc serial present(blocks)
    blocks(2)%cells(2, 2) = 3
    !$acc end serial
    !$acc exit data copyout(blocks(2)%cells)
    !$acc exit data delete(blocks)
    if (sum(blocks(2)%cells) /= 6) stop 3
  end subroutine

  ! The dummy's own pointer must not stay mapped.
  subroutine sends(a)
    real(8) :: a(:, :)
    !$acc enter data copyin(a)
  end subroutine
end module

program main
  use tempting
  use openacc
  implicit none
  type(mesh) :: m
  real(8) :: scratch(n, n), total, least
  integer :: step
  allocate(m%cells(n, n), source=1d0)
  !$acc enter data copyin(m)
  !$acc enter data copyin(m%cells)
  call acc_create(scratch)
  do step = 1, 3
    call smooths(m%cells, scratch)
    !$acc update self(m%cells(:, 2:2)) async(3)
    !$acc wait(3)
    m%cells(1, 2) = m%cells(2, 2)
    !$acc update device(m%cells(1:1, 2:2))
  end do
  call scales(m%cells)
  call doubles_later(m%cells)
  !$acc wait
  call sends_row
  call copies_blocks
  !$acc serial copyout(step)
  step = merge(1, 0, acc_on_device(acc_device_not_host))
  !$acc end serial
  if (step /= 1 .or. acc_on_device(acc_device_not_host)) stop 4
  call reduces_in_kernels(m%cells, total, least)
  call acc_delete(scratch)
  !$acc update self(scratch) if_present
  !$acc exit data copyout(m%cells)
  !$acc exit data delete(m)
  call sends(m%cells)
  !$acc exit data delete(m%cells)
  if (total /= n * n .or. least /= 1 .or. sum(m%cells) /= total) stop 1
  deallocate(m%cells)
end program
