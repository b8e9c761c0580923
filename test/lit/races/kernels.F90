! Races in Fortran kernels, by their Fortran names.
! REQUIRES: cpu
! UNSUPPORTED: llvm19
! RUN: %rebuild-fc -O1 -fopenmp-version=52 %s -o %t
! RUN: %rebuild-fc -fopenmp-version=52 %s -DFIXED -o %t.fixed
! RUN: %status 66 %ompxray --races=on %t 2>&1 | %check
! RUN: %ompxray --races=on %t.fixed 2>&1 | %clean
program races
  implicit none
  integer :: height(0:64), smoothed(0:64), grid(16, 16), total, i, j
  height = 1
  smoothed = 0
  grid = 0
  total = 0

  ! CHECK: ompxray: error: data race between teams [data-race]
  ! CHECK-NEXT: iteration {{[0-9]+}} writes height({{[0-9]+}}) at {{(line )?}}@stencil
  !$omp target teams distribute parallel do map(height, smoothed)
  do i = 1, 64
#ifdef FIXED
    smoothed(i) = height(i - 1) + 1
#else
    height(i) = height(i - 1) + 1 ! @stencil
#endif
  end do

  ! CHECK: updates total at {{(line )?}}@sum
  ! CHECK: fix: add reduction(+: total)
#ifdef FIXED
  !$omp target teams distribute parallel do map(height, total) reduction(+: total)
#else
  !$omp target teams distribute parallel do map(height, total)
#endif
  do i = 1, 64
    total = total + height(i) ! @sum
  end do

  ! The last value of a simd loop's counter is no race.
  !$omp target teams distribute parallel do map(grid)
  do i = 1, 16
    !$omp simd
    do j = 1, i
      grid(j, i) = j
    end do
  end do
  ! CHECK: ompxray: 2 errors in 3 launches
end program
