! Unoptimized array syntax, intrinsics and I/O run inside flang's library, on the
! host and in kernels.
! REQUIRES: cpu
! RUN: %rebuild-fc %s -o %t
! RUN: %rebuild-fc %s -DFIXED -o %t.fixed
! RUN: %t 2>&1 > /dev/null | %check
! RUN: %t.fixed 2>&1 > /dev/null | %clean
program syntax
  implicit none
  real, allocatable :: heat(:), flux(:), load(:), grid(:, :)
  real :: first
  integer :: i
  allocate (heat(0:15), flux(16), load(16), grid(4, 4))
  heat = 1
  flux = 1
  load = 1
  grid = 1
  !$omp target enter data map(to: heat, flux, load, grid)

  ! CHECK: warning: kernel reads an old value [stale-device-read]
  ! CHECK-NEXT: reads heat(2) (4 bytes)
  ! CHECK: The host wrote to that section at {{(line )?}}@assigned
  ! CHECK: fix: add !$omp target update to(heat)
  heat(:) = 2 ! @assigned
#ifdef FIXED
  !$omp target update to(heat)
#endif
  !$omp target map(from: first)
  first = heat(2)
  flux(:) = 3
  do i = 1, 4
    load(4*i) = 4
    grid(2, i) = 5
  end do
  !$omp end target

  ! No kernel has written these elements.
  print *, sum(load(1:16:4)), grid(1, :), sum(load, mask=[(i < 4, i=1, 16)])
#ifdef FIXED
  !$omp target update from(flux, load, grid)
#endif
  ! CHECK: warning: host reads an old value [stale-host-read]
  ! CHECK-NEXT: the host reads flux(1) at {{(line )?}}@sum
  print *, sum(flux) ! @sum
  ! CHECK: the host reads load(4) at {{(line )?}}@printed
  print *, load ! @printed
  ! CHECK: the host reads grid(2, 3) at {{(line )?}}@strided
  print *, maxval(grid(2, 3:4)) ! @strided
  !$omp target exit data map(delete: heat, flux, load, grid)
  deallocate (heat, flux, load, grid)
  ! CHECK: ompxray: 4 warnings in 1 launch
end program
