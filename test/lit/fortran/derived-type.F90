! A derived type is mapped without the target of its pointer component. flang 19
! describes no derived types, and a GPU build has no -g, so there the descriptor is
! recognized by its bytes. flang 19 cannot map the component either, so its
! correction leaves that unset.
! REQUIRES: plain-flang
! RUN: %fc %s -o %t
! RUN: %fc %s -DFIXED -o %t.fixed
! RUN: %status any %ompxray %t 2>&1 | %check --check-prefixes=CHECK,%if llvm19 || gpu %{BYTES%} %else %{TYPED%}
! RUN: %ompxray %t.fixed 2>&1 | FileCheck %s --check-prefix=FIXED
program component
  implicit none
  type :: patch
    integer :: n
    real, pointer :: flux(:)
  end type
  type(patch) :: p
  p%n = 32
  allocate (p%flux(p%n))
#if defined(FIXED) && __flang_major__ == 19
  nullify (p%flux)
#endif
  !$omp target enter data map(to: p) ! @enter
#if defined(FIXED) && __flang_major__ > 19
  !$omp target enter data map(to: p%flux)
#endif
  !$omp target ! @launch
#if defined(FIXED) && __flang_major__ == 19
  p%n = 1
#else
  p%flux(1) = 1.0
#endif
  !$omp end target
end program

! CHECK: warning: kernel receives a host pointer [unmapped-member]
! TYPED-NEXT: p%flux = 0x{{.*}} (real(:)), in the device copy of p (56 bytes), mapped at {{(line )?}}@enter
! BYTES-NEXT: {{p|argument 1}}, offset 8, an array component whose data is at 0x
! CHECK-NEXT: launched on device 0 ({{.+}}) at {{(line )?}}@launch {{in|of}} main
! CHECK: fix: map the component too
! FIXED: no errors or warnings in 1 launch
