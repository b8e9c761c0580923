! A strided slice of a mapped array goes to an explicit-shape dummy, so the kernel
! changes a temporary, and not the device copy.
! REQUIRES: cpu
! RUN: %rebuild-fc %s -o %t
! RUN: %rebuild-fc %s -DFIXED -o %t.fixed
! RUN: %t 2>&1 | %check
! RUN: %t.fixed 2>&1 | %clean
! CHECK: warning: host reads an old value [stale-host-read]
! CHECK-NEXT: the host reads levels(1, 2)
! CHECK: The call at {{(line )?}}@call{{.*}} passes a strided slice, so its callee works on a temporary copy
! CHECK: fix: pass a contiguous slice
module steps
contains
  subroutine raise(part)
    real :: part(2, 4)
    !$omp target
    part(1, 2) = 7
    !$omp end target
  end subroutine
end module

program slice
  use steps
  implicit none
  real, allocatable :: levels(:, :)
  allocate (levels(4, 4))
  levels = 0
  !$omp target enter data map(to: levels)
#ifdef FIXED
  call raise(levels(:, 1:2))
#else
  call raise(levels(1:2, :)) ! @call
#endif
  !$omp target exit data map(from: levels)
  if (levels(1, 2) < 0) stop 1
  deallocate (levels)
end program
