! A kernel of a plain build follows a pointer component that leads nowhere.
! REQUIRES: cpu && plain-flang && !llvm19 && !llvm21
! RUN: %fc %s -O1 -o %t
! RUN: %fc %s -O1 -DFIXED -o %t.fixed
! RUN: not --crash %ompxray %t 2>&1 | %check
! RUN: %ompxray %t.fixed 2>&1 | %clean
! CHECK: [kernel-fault]
! CHECK: @launch
program fault
  implicit none
  type patch
    real(8), pointer :: flux(:) => null()
  end type
  type(patch) :: cell
  real(8) :: first
#ifdef FIXED
  allocate(cell%flux(8), source=1d0)
#endif
  !$omp target map(to: cell, cell%flux) map(from: first) ! @launch
  first = cell%flux(1)
  !$omp end target
  print *, first
end program
