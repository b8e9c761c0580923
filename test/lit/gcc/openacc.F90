! Each kind of finding that needs a rebuild, in OpenACC's words and Fortran's. The
! argument chooses the mistake.
! REQUIRES: cpu
! RUN: %rebuild-gfortran -fopenacc -ffree-line-length-none %s -O2 -o %t
! RUN: %rebuild-gfortran -fopenacc -ffree-line-length-none %s -O0 -DFIXED -o %t.fixed
! RUN: for case in $(seq 15); do %t $case || true; done 2>&1 \
! RUN:   | %check --implicit-check-not='{{map item|argument [0-9]|target | map\(|omp_|nowait|teams}}'
! RUN: for case in $(seq 15); do %t.fixed $case 2>&1 | %clean || exit 1; done
#ifdef FIXED
#define EITHER(bug, fix) fix
#else
#define EITHER(bug, fix) bug
#endif

module cases
  implicit none
  integer, parameter :: n = 64
  type patch
    real(8), allocatable :: flux(:)
  end type
  real(8) :: factor = 1
  !$acc declare create(factor)
  real(8), volatile :: sink
contains
  ! CHECK: [stale-host-read]
  ! CHECK-NEXT: a(3) {{.*}}@stale
  ! CHECK: fix: add !$acc update self(a
  subroutine no_update_self(a)
    real(8) :: a(n)
    integer :: i
    !$acc data copy(a)
    !$acc parallel loop
    do i = 1, n
      a(i) = 2 * i
    end do
    !$acc update self(a) if(EITHER(.false., .true.))
    sink = a(3) ! @stale
    !$acc end data
  end subroutine

  ! CHECK: [stale-device-read]
  ! CHECK-NEXT: imap(5) {{.*}}@old
  ! CHECK: fix: add !$acc update device(imap
  subroutine no_update_device(b)
    real(8) :: b(n)
    integer :: imap(0:n), i
    imap = 1
    !$acc enter data copyin(imap)
    imap(5) = 2
#ifdef FIXED
    !$acc update device(imap(5:5))
#endif
    !$acc parallel loop present(imap) copyout(b)
    do i = 1, n
      b(i) = imap(i) ! @old
    end do
    !$acc exit data delete(imap)
  end subroutine

  ! CHECK: [stale-device-read]
  ! CHECK-NEXT: factor {{.*}}@scaled in scaled
  real(8) function scaled(x)
    !$acc routine seq
    real(8), value :: x
    scaled = factor * x ! @scaled
  end function

  subroutine declared(a)
    real(8) :: a(n)
    integer :: i
    factor = 3
#ifdef FIXED
    !$acc update device(factor)
#endif
    !$acc parallel loop
    do i = 1, n
      a(i) = scaled(a(i))
    end do
  end subroutine

  ! CHECK: [uninitialized-read]
  ! CHECK: fix: write copy(b) in place of copyout(b)
  subroutine never_sent(b)
    real(8) :: b(n)
    !$acc serial EITHER(copyout, copy)(b)
    b(2) = b(2) + 1
    !$acc end serial
    if (b(2) > 1) sink = 0
  end subroutine

  ! CHECK: [out-of-section]
  ! CHECK-NEXT: reads a(64) (8 bytes) at @beyond
  ! CHECK: fix: correct the index, or widen a(1:63)
  subroutine short_section(a, b)
    real(8) :: a(n), b(n)
    integer :: i
#ifdef FIXED
    !$acc parallel loop copyin(a(1:64)) copyout(b)
#else
    !$acc parallel loop copyin(a(1:63)) copyout(b)
#endif
    do i = 1, n
      b(i) = a(i) ! @beyond
    end do
  end subroutine

  ! CHECK: [host-memory-access]
  ! CHECK-NEXT: at @shallow
  ! CHECK: The address came from p%flux
  subroutine shallow_copy(b)
    real(8) :: b(n)
    type(patch) :: p
    integer :: i
    allocate(p%flux(n), source=1d0)
    !$acc enter data copyin(p)
#ifdef FIXED
    !$acc enter data copyin(p%flux)
#endif
    !$acc parallel loop present(p) copyout(b)
    do i = 1, n
      b(i) = p%flux(i) ! @shallow
    end do
#ifdef FIXED
    !$acc exit data delete(p%flux)
#endif
    !$acc exit data delete(p)
  end subroutine

  ! CHECK: [lost-firstprivate-write]
  ! CHECK-NEXT: largest is assigned at @largest
  ! CHECK: fix: add reduction(max: largest) to the directive
  subroutine forgotten_reduction(a)
    real(8) :: a(n), largest
    integer :: i
    largest = 0
    !$acc parallel loop copyin(a) EITHER(, reduction(max: largest))
    do i = 1, n
      largest = max(largest, a(i)) ! @largest
    end do
    sink = largest
  end subroutine

  ! CHECK: [lost-private-write]
  ! CHECK-NEXT: ramp is made private at @private
  subroutine private_result(a)
    real(8) :: a(n), ramp(n), scratch(2)
    integer :: i
    ramp = 0
    scratch = 0
    !$acc parallel loop private(scratch) EITHER(private(ramp), ) ! @private
    do i = 1, n
      scratch(1) = a(i)
      ramp(i) = scratch(1)
    end do
    sink = ramp(3) + scratch(1)
  end subroutine

  ! CHECK: [overwritten-result]
  ! CHECK-NEXT: a(2)
  ! CHECK: fix: {{.*}}self
  subroutine wrong_direction(a)
    real(8) :: a(n)
    !$acc data copyin(a)
    !$acc serial
    a(2) = a(2) + 1
    !$acc end serial
    !$acc update EITHER(device, self)(a)
    !$acc end data
    sink = a(2)
  end subroutine

  ! CHECK: [data-race]
  ! CHECK-NEXT: bins(1) at @bin
  ! CHECK: fix: make the update atomic
  subroutine histogram(a)
    real(8) :: a(n)
    integer :: bins(4), i, k
    bins = 0
    !$acc parallel loop copy(bins)
    do i = 1, n
      k = int(a(i))
#ifdef FIXED
      !$acc atomic update
#endif
      bins(k) = bins(k) + 1 ! @bin
    end do
    sink = bins(1)
  end subroutine

  ! CHECK: [data-race]
  ! CHECK-NEXT: pair({{[12]}}) at
  ! CHECK: fix: {{.*}}make pair private
  subroutine shared_temporary(a, b)
    real(8) :: a(n), b(n), pair(2)
    integer :: i, k
    !$acc parallel loop EITHER(, private(pair))
    do i = 1, n
      !$acc loop seq
      do k = 1, 2
        pair(k) = k * a(i) + i
      end do
      b(i) = pair(1 + mod(i, 2))
    end do
  end subroutine

  ! CHECK: [data-race]
  ! CHECK: No wait and no common queue orders
  ! CHECK: fix: give both the same async queue
  subroutine two_queues(a, b)
    real(8) :: a(n), b(n)
    integer :: i
    !$acc data copy(a, b)
    !$acc parallel loop async(1)
    do i = 1, n
      a(i) = i
    end do
    !$acc parallel loop async(2) EITHER(, wait(1))
    do i = 1, n
      b(i) = a(i)
    end do
    !$acc wait
    !$acc end data
  end subroutine

  ! CHECK: [stale-host-read]
  ! CHECK-NEXT: a(7) {{.*}}@early
  ! CHECK: fix: {{.*}}wait
  subroutine no_wait(a)
    real(8) :: a(n)
    integer :: i
    !$acc data copyin(a)
    !$acc parallel loop async(1)
    do i = 1, n
      a(i) = i
    end do
    !$acc update self(a) async(1)
    !$acc wait(EITHER(2, 1))
    sink = a(7) ! @early
    !$acc wait
    !$acc end data
  end subroutine

  ! CHECK: [device-memory-access]
  ! CHECK-NEXT: @peek
  subroutine peek(x)
    real(8) :: x(n)
    sink = x(1) ! @peek
  end subroutine

  subroutine host_uses_device(a)
    real(8) :: a(n)
    !$acc data copy(a)
    !$acc serial
    a(2) = a(1)
    !$acc end serial
#ifndef FIXED
    !$acc host_data use_device(a)
#endif
    call peek(a)
#ifndef FIXED
    !$acc end host_data
#endif
    !$acc end data
  end subroutine

  ! libgfortran reads the array.
  ! CHECK: [stale-host-read]
  ! CHECK-NEXT: a({{.*}}@written
  subroutine printed(a)
    real(8) :: a(n)
    character(len=4000) :: line
    !$acc serial EITHER(copyin, copy)(a)
    a(9) = 5
    !$acc end serial
    write(line, *) a ! @written
  end subroutine
end module

program main
  use cases
  real(8) :: a(n), b(n)
  character(len=8) :: argument
  integer :: chosen
  call get_command_argument(1, argument)
  read(argument, *) chosen
  a = 1
  b = 1
  select case (chosen)
  case (1); call no_update_self(a)
  case (2); call no_update_device(b)
  case (3); call declared(a)
  case (4); call never_sent(b)
  case (5); call short_section(a, b)
  case (6); call shallow_copy(b)
  case (7); call forgotten_reduction(a)
  case (8); call private_result(a)
  case (9); call wrong_direction(a)
  case (10); call histogram(a)
  case (11); call shared_temporary(a, b)
  case (12); call two_queues(a, b)
  case (13); call no_wait(a)
  case (14); call host_uses_device(a)
  case (15); call printed(a)
  end select
  sink = b(1)
end program
