! An array is deleted from the device, and its old values are read on the host.
! RUN: %rebuild-fc %s -o %t
! RUN: %rebuild-fc %s -DFIXED -o %t.fixed
! RUN: %t 2>&1 | FileCheck %s
! RUN: %rebuild-fc %s -fuse-ld=lld-19 -o %t.lld
! RUN: %t.lld 2>&1 | FileCheck %s
! RUN: %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
! FIXED: no errors or warnings in 1 launch{{$}}
! CHECK: warning: host reads an old value [stale-host-read]
! CHECK-NEXT: the host reads {{.*}}depth
! CHECK: ompxray: 1 warning in 1 launch
program lost
  implicit none
  integer, allocatable :: depth(:)
  allocate (depth(40))
  depth = 1
  !$omp target enter data map(to: depth)
  !$omp target
  depth(3) = depth(2) + 4
  !$omp end target
#ifdef FIXED
  !$omp target exit data map(from: depth)
#else
  !$omp target exit data map(delete: depth)
#endif
  if (depth(3) > 5) stop 1
end program
