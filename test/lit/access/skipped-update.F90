! A stale read names the update that its if clause has skipped.
! REQUIRES: cpu
! RUN: %rebuild-fc %s -o %t
! RUN: %t 2>&1 | %check
! RUN: %t fixed 2>&1 | %clean
program skipped
  implicit none
  integer :: level(16)
  logical :: fixed
  fixed = command_argument_count() > 0
  level = 0
  !$omp target data map(to: level)
  !$omp target
  level(3) = 1
  !$omp end target
  ! CHECK: [stale-host-read]
  ! CHECK: The target update at @update did NOT copy it from the device
  !$omp target update from(level) if(fixed) ! @update
  if (level(3) == 2) stop 1
  !$omp end target data
end program
