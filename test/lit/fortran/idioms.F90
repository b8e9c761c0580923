! Mistakes in constructs that only Fortran has. The argument chooses one.
! REQUIRES: cpu && llvm22
! RUN: %rebuild-fc %s -O0 -w -fdo-concurrent-to-openmp=device -o %t
! RUN: %rebuild-fc %s -O1 -DFIXED -o %t.fixed
! RUN: for case in $(seq 7); do %ompxray %t $case || true; done 2>&1 \
! RUN:   | %check --implicit-check-not='{{byte [0-9]+ of|atomic}}'
! RUN: for case in $(seq 7); do %t.fixed $case 2>&1 | grep -v "not checked: .*races" | %clean || exit 1; done
#ifdef FIXED
#define EITHER(bug, fix) fix
#else
#define EITHER(bug, fix) bug
#endif

module cases
  implicit none
  integer, parameter :: n = 16
  real(8), volatile :: sink
contains
  ! CHECK: [lost-private-write]
  ! CHECK-NEXT: flux is made private
  subroutine clamped(a)
    real(8) :: a(n), flux(n)
    integer :: i
    flux = 0
    !$omp target teams distribute parallel do EITHER(private(flux), )
    do i = 1, n
      flux(i) = 2 * a(i)
      if (flux(i) > 1.5) flux(i) = 1.5
    end do
    sink = sum(flux)
  end subroutine

  ! CHECK: [stale-device-read]
  ! CHECK-NEXT: reads a(2)
  subroutine from_namelist(b)
    real(8) :: a(n), b(n)
    character(32) :: line = '&run a(2)=4.0 /'
    namelist /run/ a
    a = 1
    !$omp target data map(to: a)
    read (line, nml=run)
#ifdef FIXED
    !$omp target update to(a)
#endif
    !$omp target
    b(1) = a(2)
    !$omp end target
    !$omp end target data
  end subroutine

  ! CHECK: [stale-device-read]
  ! CHECK-NEXT: reads speed(2)
  subroutine in_common(b)
    real(8) :: b(n), place(n), speed(0:n - 1)
    common /motion/ place, speed
    integer :: i
    speed = 0
    !$omp target enter data map(to: speed)
    speed(2) = 7
#ifdef FIXED
    !$omp target update to(speed)
#endif
    !$omp target teams distribute parallel do
    do i = 1, n
      b(i) = speed(i - 1)
    end do
    !$omp target exit data map(delete: speed)
  end subroutine

  ! CHECK: [data-race]
  ! CHECK: fix: add reduction(max: peaks)
  subroutine array_of_maxima(a)
    real(8) :: a(n), peaks(1)
    integer :: i
    peaks = 0
    !$omp target teams distribute parallel do EITHER(, num_teams(1) num_threads(1))
    do i = 1, n
      peaks(1) = max(peaks(1), a(i) + i)
    end do
  end subroutine

  ! CHECK: [lost-firstprivate-write]
  ! CHECK: fix: write the loop at @concurrent as a target teams distribute parallel do, with a reduction clause for total
  subroutine concurrent_sum(a)
    real(8) :: a(n), total
    integer :: i
    total = 0
#ifdef FIXED
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
#else
    do concurrent (i = 1:n) reduce(+: total) ! @concurrent
#endif
      total = total + a(i)
    end do
    sink = total
  end subroutine

  ! CHECK: [kernel-fault]
  ! CHECK: flang asks for that if an optional array of explicit shape is absent.
  subroutine absent(a, weights)
    real(8) :: a(n)
    real(8), optional :: weights(EITHER(n, :))
    logical :: is_weighted
    is_weighted = present(weights)
    !$omp target
    if (is_weighted) a(1) = weights(1)
    !$omp end target
  end subroutine
end module

! CHECK: [update-unmapped]
! CHECK-NOT: called from
! CHECK: fix:
program idioms
  use cases
  implicit none
  real(8) :: a(n) = 1, b(n) = 0
  character :: choice
  call get_command_argument(1, choice)
  if (choice == '1') call clamped(a)
  if (choice == '2') call from_namelist(b)
  if (choice == '3') call in_common(b)
  if (choice == '4') call array_of_maxima(a)
  if (choice == '5') call concurrent_sum(a)
  if (choice == '6') call absent(a)
  if (choice == '7') then
#ifndef FIXED
    !$omp target update from(a)
#endif
    !$omp target
    a(1) = 2
    !$omp end target
  end if
end program
