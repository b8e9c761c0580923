! A wave on a string, with OpenACC. It prints the middle of the string as it goes,
! but forgets to fetch it from the device.
program wave
  implicit none
  integer, parameter :: n = 101
  real(8) :: height(n), speed(n)
  integer :: i, step

  height = [(min(i - 1, n - i), i = 1, n)] / 50d0
  speed = 0
  !$acc data copy(height) copyin(speed)
  do step = 1, 30
    !$acc parallel loop
    do i = 2, n - 1
      speed(i) = speed(i) + 0.5d0 * (height(i - 1) - 2 * height(i) + height(i + 1))
    end do
    !$acc parallel loop
    do i = 2, n - 1
      height(i) = height(i) + speed(i)
    end do
    if (mod(step, 10) == 0) then
      print '(a, i3, a, f6.3)', 'step', step, ': the middle is at', height(51)
    end if
  end do
  !$acc end data
end program
