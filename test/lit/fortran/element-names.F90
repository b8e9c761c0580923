! Elements are named with their declared bounds, also where no clause names the
! array. flang 19 describes too little for that.
! REQUIRES: !llvm19
! RUN: %rebuild-fc %s -g -o %t
! RUN: %rebuild-fc %s -g -O2 -o %t.optimized
! RUN: %rebuild-fc %s -g -DFIXED -o %t.fixed
! RUN: %status 66 %t 2>&1 | FileCheck %s
! RUN: %status 66 %t.optimized 2>&1 | FileCheck %s
! RUN: %t.fixed 2>&1 | %clean
#ifdef FIXED
#define KIND to
#define LAST 4
#else
#define KIND alloc
#define LAST 5
#endif
module fields
  implicit none
  type :: cell
    integer :: id
    real :: corner(0:1, 2)
  end type
  type :: patch
    integer :: n
    real, allocatable :: v(:, :)
    real, pointer :: w(:)
  end type
  real(8), allocatable :: depth(:, :)
  real :: table(-1:2, 3), total
contains
  subroutine assumed(a)
    real :: a(0:, 2:)
    !$omp target map(KIND: a) map(tofrom: total)
    do while (total < a(1, 3))
      total = total + 1
    end do
    !$omp end target
  end subroutine

  subroutine explicit(b, rows, columns)
    integer :: rows, columns
    real :: b(-1:rows, columns)
    !$omp target map(KIND: b) map(tofrom: total)
    do while (total < b(0, 2))
      total = total + 1
    end do
    !$omp end target
  end subroutine

  subroutine unlisted(c, e, n)
    integer :: n
    real :: c(:), e(n)
    !$omp target map(tofrom: total)
    total = total + c(n)
    total = total + e(n)
    !$omp end target
  end subroutine
end module

program names
  use fields
  implicit none
  type(patch) :: d
  type(cell), allocatable :: cells(:)
  real, allocatable :: plain(:, :), short(:), long(:)
  allocate (d%v(0:4, 2:3), d%w(5:8), depth(2:3, 0:2), cells(3), plain(4, 4), short(4), long(5))
  d%n = 1
  d%v = 1
  d%w = 1
  depth = 1
  table = 1
  plain = 1
  short = 1
  long = 1
  cells = cell(1, 1)
  total = 0
  ! CHECK: reads d%v(3, 2) (4 bytes)
  ! CHECK: fix: {{.*}}d%v
  ! CHECK: reads d%w(6) (4 bytes)
  ! CHECK: reads depth(3, 1) (8 bytes)
  ! CHECK: reads table(0, 2) (4 bytes)
  ! CHECK: reads cells(2)%corner(1, 2) (4 bytes)
  !$omp target map(KIND: d%v, d%w, depth, table, cells) map(tofrom: total)
  do while (total < d%v(3, 2))
    total = total + 1
  end do
  do while (total < d%w(6))
    total = total + 1
  end do
  do while (total < depth(3, 1))
    total = total + 1
  end do
  do while (total < table(0, 2))
    total = total + 1
  end do
  do while (total < cells(2)%corner(1, 2))
    total = total + 1
  end do
  !$omp end target
  ! CHECK: reads a(1, 3) (4 bytes)
  call assumed(plain)
  ! CHECK: reads b(0, 2) (4 bytes)
  call explicit(plain, 2, 4)
  ! CHECK: error: kernel reads outside a mapped section
  ! CHECK-NEXT: reads c(5) (4 bytes)
  ! CHECK: past the end of c (16 bytes)
  call unlisted(short, long, LAST)
  deallocate (d%v, d%w, depth, cells, plain, short, long)
  if (total < 0) print *, total
end program
