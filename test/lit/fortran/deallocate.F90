! An allocatable is deallocated first and unmapped afterwards.
! REQUIRES: plain-flang
! RUN: %fc %s -o %t
! RUN: %fc %s -DFIXED -o %t.fixed
! RUN: %ompxray %t 2>&1 | FileCheck %s
! RUN: %ompxray %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
! CHECK: warning: host memory is freed while it is mapped [host-freed-while-mapped]
! CHECK-NEXT: residual (800 bytes), mapped
! FIXED: no errors or warnings in 1 launch{{$}}
program order
  implicit none
  real, allocatable :: residual(:)
  allocate (residual(200))
  residual = 1
  !$omp target enter data map(to: residual)
  !$omp target
  residual(1) = 2
  !$omp end target
#ifdef FIXED
  !$omp target exit data map(delete: residual)
  deallocate (residual)
#else
  deallocate (residual)
  !$omp target exit data map(delete: residual)
#endif
end program
