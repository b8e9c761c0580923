! flang's kernels get their teams and threads too, and a barrier between loops.
! REQUIRES: cpu
! UNSUPPORTED: llvm19
! RUN: %rebuild-fc %s -O1 -o %t
! RUN: %t 2>&1 | grep -v "not checked: .*races" | %clean
program teams
  use omp_lib
  implicit none
  integer, parameter :: n = 1000
  integer :: i, total, team(n), thread(n), first(n), second(n)

  !$omp target teams distribute parallel do num_teams(4) thread_limit(64) map(from: team, thread)
  do i = 1, n
    team(i) = omp_get_team_num()
    thread(i) = omp_get_thread_num()
  end do
  if (any(thread /= [(mod(i, 64), i = 0, n - 1)])) error stop 1
  if (any(team /= [(mod(i / 64, 4), i = 0, n - 1)])) error stop 2

  !$omp target map(from: first, second)
  !$omp parallel
  !$omp do
  do i = 1, n
    first(i) = i + min(omp_get_thread_num(), 0)
  end do
  !$omp do
  do i = 1, n
    second(i) = first(n + 1 - i)
  end do
  !$omp end parallel
  !$omp end target
  if (second(1) /= n .or. second(n) /= 1) error stop 3

  !$omp target teams distribute parallel do map(from: thread)
  do i = 1, n
    thread(i) = omp_get_num_threads()
  end do
  if (thread(1) < 32) error stop 5

  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(to: first)
  do i = 1, n
    total = total + first(i)
  end do
  if (total /= n * (n + 1) / 2) error stop 4
end program
