! Edits in free-form Fortran, with continuation lines and either letter case.
! REQUIRES: !llvm19
! UNSUPPORTED: sanitized
! RUN: %mend %rebuild %flang -O1 | FileCheck %s --match-full-lines
! RUN: FileCheck %s --check-prefix=SOURCE --input-file=%t.dir/fortran.F90
program edits
  implicit none
  integer, parameter :: n = 32
  integer :: failures = 0

  call types()
  call updates()
  call sums()
  if (failures /= 0) stop 1
contains
  subroutine expect(holds)
    logical, intent(in) :: holds
    if (.not. holds) failures = failures + 1
  end subroutine

  subroutine types()
    real, allocatable :: a(:), b(:), c(:)
    integer :: i
    allocate(a(n), b(n), c(n))
    a = 1
    c = 1
    ! CHECK: + !$OMP TARGET DATA MAP(ALLOC: b) map(to: A) & ! a comment
    ! CHECK: + !$OMP& MAP(tofrom: c)
    !$OMP TARGET DATA MAP(ALLOC: A, &
    !$OMP b) & ! a comment
    !$OMP& MAP(TO: c)
    !$omp target teams distribute parallel do
    do i = 1, n
      b(i) = a(i) + 1
      c(i) = 3
      if (b(i) > n) b(nint(b(i))) = 0
    end do
    !$OMP END TARGET DATA
    call expect(c(4) == 3)
  end subroutine

  ! SOURCE: {{^}}      frame(:) = step
  ! SOURCE-NEXT: {{^}}      !$omp target update to(frame)
  ! SOURCE: {{^}}    !$omp target update from(total)
  ! SOURCE-NEXT: seen = total(1)
  subroutine updates()
    integer, allocatable :: frame(:), total(:)
    integer :: i, step, seen
    allocate(frame(n), total(n))
    frame = 9
    total = 0
    !$omp target enter data map(to: frame, total)
    do step = 1, 3
      frame(:) = step
      !$omp target teams distribute parallel do
      do i = 1, n
        total(i) = total(i) + frame(i)
      end do
      !$omp end target teams distribute parallel do
    end do
    seen = total(1)
    !$omp target exit data map(release: frame, total)
    call expect(seen == 6)
  end subroutine

  subroutine sums()
    integer, allocatable :: halo(:)
    integer :: i, total
    allocate(halo(0:n + 1))
    halo = 1
    total = 0
    ! CHECK: + !$omp target map(to: halo) map(tofrom: total)
    !$omp target map(to: halo(1:n)) map(tofrom: total)
    do i = 1, n
      total = total + halo(i + 1)
    end do
    !$omp end target
    call expect(total == n)
  end subroutine
end program
! CHECK: ompxray: no errors or warnings in 5 launches
