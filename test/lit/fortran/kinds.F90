! Each kind of finding that a Fortran program can have, in Fortran's words. The
! argument chooses the mistake. The other tests of this folder have the rest.
! REQUIRES: cpu && !llvm19 && !llvm21
! RUN: %rebuild-fc %s -O1 -o %t
! RUN: %rebuild-fc %s -O0 -DFIXED -o %t.fixed
! RUN: for case in $(seq 17); do %ompxray --show=note %t $case || true; done 2>&1 \
! RUN:   | %check --implicit-check-not='{{map item|argument [0-9]|byte [0-9]+ of|[a-z]_ at|hint|#pragma|\[0:}}'
! RUN: for case in $(seq 17); do %t.fixed $case 2>&1 | grep -v "not checked: .*races" | %clean || exit 1; done
#ifdef FIXED
#define EITHER(bug, fix) fix
#else
#define EITHER(bug, fix) bug
#endif

module cases
  use iso_c_binding
  use omp_lib
  implicit none
  integer, parameter :: n = 64
  type patch
    real(8), pointer :: flux(:) => null()
  end type
  real(8), allocatable :: table(:)
  !$omp declare target(table)
  real(8), volatile :: sink
contains
  ! CHECK: [lost-firstprivate-write]
  ! CHECK-NEXT: largest is assigned at @largest
  ! CHECK: fix: add reduction(max: largest) to the directive
  subroutine forgotten_reduction(a)
    real(8) :: a(n), largest
    integer :: i
    largest = 0
    !$omp target teams distribute parallel do map(to: a) EITHER(, reduction(max: largest))
    do i = 1, n
      largest = max(largest, a(i)) ! @largest
    end do
    sink = largest
  end subroutine

  ! CHECK: [lost-firstprivate-write]
  ! CHECK-NEXT: total is assigned
  ! CHECK: fix: add map(tofrom: total) to the directive at @bare
  subroutine reduction_inside(a)
    real(8) :: a(n), total
    integer :: i
    total = 0
    !$omp target EITHER(, map(tofrom: total)) ! @bare
    !$omp teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + a(i)
    end do
    !$omp end target
    sink = total
  end subroutine

  ! CHECK: [lost-private-write]
  ! CHECK-NEXT: ramp is made private at @private
  subroutine private_result(a)
    real(8) :: a(n), ramp(n), scratch(2)
    integer :: i
    ramp = 0
    scratch = 0
    !$omp target teams distribute parallel do private(scratch) EITHER(private(ramp), ) ! @private
    do i = 1, n
      scratch(1) = a(i)
      ramp(i) = scratch(1)
    end do
    sink = ramp(3) + scratch(1)
  end subroutine

  ! CHECK: [out-of-section]
  ! CHECK-NEXT: reads a(64) (8 bytes) at @beyond
  ! CHECK: fix: correct the index, or widen a(1:63)
  subroutine short_section(a, b)
    real(8) :: a(n), b(n)
    integer :: i
    !$omp target teams distribute parallel do map(to: a(1:EITHER(63, 64))) map(from: b)
    do i = 1, n
      b(i) = a(i) ! @beyond
    end do
  end subroutine

  ! CHECK: [out-of-section]
  ! CHECK: The host has allocated table, but declare target maps only its descriptor.
  ! CHECK: fix: add !$omp target enter data map(always, to: table)
  real(8) function looked_up(i)
    !$omp declare target
    integer :: i
    looked_up = table(i)
  end function

  subroutine module_array(b)
    real(8) :: b(n)
    allocate(table(n), source=1d0)
#ifdef FIXED
    !$omp target enter data map(always, to: table)
#endif
    !$omp target
    b(1) = looked_up(2)
    !$omp end target
  end subroutine

  ! CHECK: [uninitialized-read]
  ! CHECK: fix: write map(tofrom: b) in place of map(from: b)
  subroutine never_sent(b)
    real(8) :: b(n)
    !$omp target map(EITHER(from, tofrom): b)
    b(2) = b(2) + 1
    !$omp end target
    sink = b(2)
  end subroutine

  ! CHECK: [overwritten-result]
  ! CHECK-NEXT: a(2)
  subroutine wrong_direction(a)
    real(8) :: a(n)
    !$omp target data map(to: a)
    !$omp target
    a(2) = a(2) + 1
    !$omp end target
    !$omp target update EITHER(to, from)(a)
    sink = a(2)
    !$omp end target data
  end subroutine

  ! CHECK: [stale-host-read]
  ! CHECK-NEXT: the host reads a(1) at @constructor
  subroutine constructor(a)
    real(8) :: a(:)
    real(8), allocatable :: longer(:), front(:, :)
    !$omp target data map(to: a)
    !$omp target
    a(1) = 5
    a(n) = 5
    !$omp end target
#ifdef FIXED
    !$omp target update from(a(1:4))
    front = reshape(a, [2, 2])
    !$omp target update from(a)
#endif
    longer = [a, 1d0] ! @constructor
    !$omp end target data
    sink = longer(1)
  end subroutine

  ! CHECK: [host-memory-access]
  ! CHECK: p%flux
  subroutine component(b)
    real(8) :: b(n)
    type(patch) :: p
    allocate(p%flux(n), source=1d0)
    !$omp target enter data map(to: p)
#ifdef FIXED
    !$omp target enter data map(to: p%flux)
#endif
    !$omp target
    b(1) = p%flux(3)
    !$omp end target
#ifdef FIXED
    !$omp target exit data map(release: p%flux)
#endif
    !$omp target exit data map(release: p)
  end subroutine

  ! CHECK: [update-unmapped]
  ! CHECK-NEXT: b
  ! CHECK: [release-unmapped]
  ! CHECK: [leaked-mapping]
  subroutine not_mapped(a, b)
    real(8) :: a(n), b(n)
    !$omp target enter data map(to: a)
    !$omp target
    a(1) = 2
    !$omp end target
    !$omp target update from(EITHER(b, a))
    !$omp target exit data map(from: EITHER(b, a))
  end subroutine

  ! CHECK: [map-overruns-object]
  ! CHECK-NEXT: short{{.*}} is 512 bytes
  subroutine overrun(count)
    integer :: count
    real(8), allocatable :: short(:)
    allocate(short(EITHER(count - 16, count)), source=1d0)
    !$omp target map(to: short(1:count))
    short(1) = 2
    !$omp end target
  end subroutine

  ! CHECK: [map-extends-mapping]
  subroutine extends(a)
    real(8) :: a(n)
    !$omp target data map(a(1:EITHER(32, 64)))
    !$omp target map(a(1:64))
    a(1) = 2
    !$omp end target
    !$omp end target data
  end subroutine

  ! CHECK: [device-memory-access]
  ! CHECK: [dangling-device-pointer]
  subroutine blocks()
    type(c_ptr) :: block
    real(8), pointer :: view(:)
    real(8), target :: copy(1)
    integer :: failed
    block = omp_target_alloc(8_c_size_t * n, 0)
    call c_f_pointer(block, view, [n])
    copy = 1
    !$omp target
    copy(1) = 2
    !$omp end target
#ifndef FIXED
    view(1) = 1
    call omp_target_free(block, 0)
#endif
    failed = omp_target_memcpy(block, c_loc(copy), 8_c_size_t, 0_c_size_t, 0_c_size_t, 0, omp_get_initial_device())
#ifdef FIXED
    call omp_target_free(block, 0)
#endif
  end subroutine

  ! CHECK: [not-a-device-pointer]
  ! CHECK: [wrong-device]
  subroutine routines(a)
    real(8), target :: a(n)
    type(c_ptr) :: block
    integer :: failed, host
    host = omp_get_initial_device()
    block = omp_target_alloc(8_c_size_t, 0)
    !$omp target
    a(1) = 2
    !$omp end target
    failed = omp_target_memcpy(EITHER(c_loc(a(2)), block), c_loc(a), 8_c_size_t, 0_c_size_t, 0_c_size_t, 0, host)
    failed = omp_target_memcpy(block, c_loc(a), 8_c_size_t, 0_c_size_t, 0_c_size_t, EITHER(1, 0), host)
    call omp_target_free(block, 0)
  end subroutine

  ! CHECK: [divergent-barrier]
  subroutine barrier(b)
    real(8) :: b(n)
    !$omp target parallel num_threads(8)
    b(omp_get_thread_num() + 1) = 1
    if (omp_get_thread_num() < EITHER(4, 8)) then
      !$omp barrier
    end if
    !$omp end target parallel
  end subroutine

  ! CHECK: [stale-host-read]
  ! CHECK: taskwait
  subroutine read_early(a)
    real(8) :: a(n)
    !$omp target map(a) nowait
    a(2) = 7
    !$omp end target
#ifdef FIXED
    !$omp taskwait
#endif
    sink = a(2)
    !$omp taskwait
  end subroutine
end module

! CHECK: [data-race]
! CHECK-NEXT: updates total at @team in team_scalar{{$}}
! CHECK: called from main
! CHECK-NOT: called from main
! CHECK: fix: add reduction(+: total)
subroutine team_scalar(a, b)
  real(8) :: a(16, 4), b(4), total
  integer :: i, j
  !$omp target teams distribute private(total) map(to: a) map(from: b)
  do j = 1, 4
    total = 0
    !$omp parallel do EITHER(, reduction(+: total))
    do i = 1, 16
      total = total + a(i, j) ! @team
    end do
    b(j) = total
  end do
end subroutine

program kinds
  use cases
  implicit none
  real(8) :: a(n) = 1, b(n) = 0
  character(8) :: argument
  integer :: chosen
  call get_command_argument(1, argument)
  read (argument, *) chosen
  select case (chosen)
  case (1); call forgotten_reduction(a)
  case (2); call reduction_inside(a)
  case (3); call private_result(a)
  case (4); call short_section(a, b)
  case (5); call module_array(b)
  case (6); call never_sent(b)
  case (7); call wrong_direction(a)
  case (8); call constructor(a)
  case (9); call component(b)
  case (10); call not_mapped(a, b)
  case (11); call overrun(n)
  case (12); call extends(a)
  case (13); call blocks()
  case (14); call routines(a)
  case (15); call barrier(b)
  case (16); call read_early(a)
  case (17); call team_scalar(a, b)
  end select
end program
