! Heat spreads along a rod whose ends are held at 0 degrees. The program has two
! mistakes, which docs/fortran-tutorial.md finds and fixes.
module rod
  implicit none
contains
  subroutine step(temp, next, change)
    real(8), intent(inout) :: temp(:), next(:)
    real(8), intent(out) :: change
    integer :: i

    !$omp target teams distribute parallel do
    do i = 2, size(temp) - 1
      next(i) = (temp(i - 1) + 2 * temp(i) + temp(i + 1)) / 4
    end do
    change = 0
    !$omp target teams distribute parallel do
    do i = 2, size(temp) - 1
      change = max(change, abs(next(i) - temp(i)))
      temp(i) = next(i)
    end do
  end subroutine
end module

program cooling
  use rod
  implicit none
  real(8) :: temp(64), next(64), change
  integer :: steps

  temp = 0
  temp(32) = 100
  !$omp target data map(to: temp) map(alloc: next)
  do steps = 1, 1000
    call step(temp, next, change)
    if (change < 0.1) exit
  end do
  !$omp end target data
  print '(a, i0, a, f0.1, a)', 'after step ', steps, ', the middle is at ', temp(32), ' degrees'
end program
