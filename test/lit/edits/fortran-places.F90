! Where a new Fortran directive goes, and what it names.
! REQUIRES: !llvm19
! UNSUPPORTED: sanitized
! RUN: %mend %rebuild %flang -O1 | FileCheck %s
! RUN: FileCheck %s %if llvm22 %{--check-prefixes=SOURCE,SOURCE22%} %else %{--check-prefix=SOURCE%} \
! RUN:   --input-file=%t.dir/fortran-places.F90
! RUN: not grep -E '^.{133}' %t.dir/fortran-places.F90
module weather
  implicit none
  type column
    integer, allocatable :: heat(:)
  end type
  integer :: failures = 0
contains
  subroutine expect(holds)
    logical, intent(in) :: holds
    if (.not. holds) failures = failures + 1
  end subroutine

  ! SOURCE: {{^}}    !$omp target update from(a)
  ! SOURCE-NEXT: where (b == 0)
  ! SOURCE: {{^}}    end forall
  ! SOURCE-NEXT: {{^}}    !$omp target update to(c)
  ! SOURCE: {{^}}    !$omp target update from(d)
  ! SOURCE-NEXT: {{^}}    !dir$ vector always
  subroutine constructs()
    integer :: a(8), b(8), c(8), d(8), i
    a = 0; b = 0; c = 0; d = 0
    !$omp target data map(to: a, c, d)
    !$omp target
    a(2) = 1
    !$omp end target
    where (b == 0)
      b = a
    end where
    forall (i = 1:8)
      c(i) = i
    end forall
    !$omp target
    d(3) = c(3) + 1
    !$omp end target
    !dir$ vector always
    do i = 1, 8
      b(i) = b(i) + d(i)
    end do
    !$omp end target data
    call expect(sum(b) == 5)
  end subroutine

  ! Only flang 22 maps the component here with its parent.
  ! SOURCE22: {{^}}    !$omp target update to(air%heat)
  subroutine component()
    type(column) :: air
    integer :: seen
    allocate(air%heat(40))
    air%heat = 2
    !$omp target enter data map(to: air)
    air%heat = 3
    !$omp target map(from: seen)
    seen = air%heat(40)
    !$omp end target
    !$omp target exit data map(release: air)
    call expect(seen == 3)
  end subroutine

  ! SOURCE: {{^}}    !$omp target teams {{.*}}&{{$}}
  ! SOURCE-NEXT: {{^}}    !$omp {{.*}}private(half_of_the_pressure)
  subroutine long_line()
    integer :: pressure_on_the_lower_interfaces(8), temperature_of_the_upper_layers(8), half_of_the_pressure, i
    pressure_on_the_lower_interfaces = 6
    !$omp target teams distribute parallel do map(to: pressure_on_the_lower_interfaces) map(from: temperature_of_the_upper_layers)
    do i = 1, 8
      half_of_the_pressure = pressure_on_the_lower_interfaces(i) / 2 + i
      temperature_of_the_upper_layers(i) = half_of_the_pressure**2
    end do
    call expect(temperature_of_the_upper_layers(1) == 16)
  end subroutine
end module

program places
  use weather
  call constructs()
  call component()
  call long_line()
  if (failures /= 0) stop 1
end program
! CHECK: ompxray: no errors or warnings in 4 launches
