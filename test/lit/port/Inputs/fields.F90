module fields
  implicit none
  private
  public :: start, advance, report, finish
  real(8), allocatable :: depth(:), change(:)
contains
  subroutine start(n)
    integer, intent(in) :: n
    integer :: i
    allocate(depth(n), change(n))
    depth = [(real(mod(i, 7), 8), i = 1, n)]
  end subroutine

  subroutine advance(wind)
    real(8), intent(in) :: wind(:)
    integer :: i, n
    n = size(depth)
    !$omp target teams distribute parallel do
    !$acc parallel loop
    do i = 1, n
      change(i) = wind(i) * (depth(mod(i, n) + 1) - depth(i))
    end do
    !$omp target teams distribute parallel do
    !$acc parallel loop
    do i = 1, n
      depth(i) = depth(i) + change(i)
    end do
  end subroutine

  subroutine report()
    print '(f12.6)', maxval(depth)
  end subroutine

  subroutine finish()
    deallocate(depth, change)
  end subroutine
end module
