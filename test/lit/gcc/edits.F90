! Edits are in OpenACC's words, and leave OpenMP's directives alone.
! REQUIRES: cpu
! RUN: %prove %bare-gfortran -fopenacc | %check --match-full-lines
! CHECK:      -  !$acc data copyin(field, source)
! CHECK-NEXT: +  !$acc data copyin(source) copy(field)
! CHECK:      +  !$acc update device(source) wait
! CHECK:      -  !$acc parallel loop async
! CHECK-NEXT: +  !$acc parallel loop async reduction(+: total)
! CHECK:      status 0
program edits
  implicit none
  integer, parameter :: n = 64
  real(8) :: field(n), source(n), total
  integer :: i
  field = 1
  source = 1
  total = 0
  !$omp target data map(to: source) map(tofrom: field)
  !$acc data copyin(field, source)
  source(3) = 5
  !$omp target teams distribute parallel do
  !$acc kernels
  do i = 1, n
    field(i) = field(i) + source(i)
  end do
  !$acc end kernels
  !$acc parallel loop async
  do i = 1, n
    total = total + source(i)
  end do
  !$acc wait
  !$acc end data
  !$omp end target data
  print *, field(3), total
  if (field(3) /= 6 .or. total /= 68) stop 1
end program
