! Private arrays stay from their allocation on, across files.
! REQUIRES: llvm22
! RUN: %port %S/Inputs/fields.F90 %s -- %rebuild %flang -I%S | FileCheck %s --implicit-check-not='+{{ *}}!$'
! CHECK: +    !$omp target enter data map(to: depth) map(alloc: change)
! CHECK: +    !$omp target update from(depth)
! CHECK: +    !$omp target exit data map(release: depth, change)
! CHECK: +  !$omp target data map(to: wind)
! CHECK: +      !$omp target update to(wind)
! CHECK: +  !$omp end target data
! CHECK: {{^}}status 0
! CHECK-NEXT: right on another input
program flow
  use fields, only: start, advance, report, finish
  implicit none
  real(8), allocatable :: wind(:)
  integer :: step, n
  n = 2000 + 1000 * command_argument_count()
  call start(n)
  allocate(wind(n))
  wind = 0.25d0
  do step = 1, 12
    call advance(wind)
    if (mod(step, 4) == 0) call report()
    if (n > 2000 .and. step == 5) then
      wind(3:9) = 0.5d0
    end if
  end do
  call finish()
end program
