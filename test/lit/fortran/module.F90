! The module, and flang's names and descriptors in a dump.
! REQUIRES: plain-flang
! RUN: %fc %root/include/ompxray.f90 %s %link-ompxray -o %t
! RUN: %t 2> %t.err | %check -DMAPPED=%if cpu %{"at @enter"%} %else %{"in main"%}
! RUN: cat %t.err | %check --check-prefixes=REPORT%if cpu %{,LINE%}
program tables
  use, intrinsic :: iso_c_binding
  use ompxray
  implicit none
  real, allocatable, target :: height(:), spare(:)
  type(ompx_mapping_t) :: mappings(8)
  type(ompx_unmapped_section_t) :: sections(1)
  type(ompx_pointer_info_t) :: info
  character(:), allocatable :: text
  integer :: i, count

  allocate (height(40), spare(4))
  height = 1
  !$omp target enter data map(to: height) ! @enter
  !$omp target
  height(1) = 2
  !$omp end target
  print *, "before the dump"
  if (ompx_print_mapping_tables(0) /= 0) stop 1
  ! CHECK: before the dump
  ! CHECK-NEXT: device 0
  ! CHECK-DAG: 48 1 0 height (descriptor), mapped [[MAPPED]]
  ! CHECK-DAG: 160 1 0 height, mapped [[MAPPED]]

  count = ompx_get_mappings(mappings)
  do i = 1, count
    if (c_associated(mappings(i)%host, c_loc(height))) &
      print *, ompx_string(mappings(i)%name), " has", mappings(i)%size, "bytes"
  end do
  ! CHECK: height has 160 bytes
  if (ompx_query_pointer(c_loc(height(2)), info) /= 0) stop 2
  if (info%kind /= OMPX_POINTER_MAPPED .or. info%size /= 160) stop 3
  text = ompx_describe_pointer(c_loc(height(2)))
  print '(a)', text
  ! CHECK: is a host address: 4 bytes into height (160 bytes), mapped [[MAPPED]]
  if (ompx_ignore_range(c_loc(height), 8_c_size_t, "stale-host-read ") /= 0) stop 6
  if (ompx_ignore_range(c_loc(height), 8_c_size_t) /= 0) stop 7
  if (ompx_name_range(c_loc(height), 8_c_size_t, "tip ") /= 0) stop 8
  if (ompx_get_unmapped_sections(sections) /= 0) stop 4
  if (ompx_report_unmapped_sections() /= 0) stop 5
  ! CHECK: no unmapped zero-length sections
  if (ompx_validate_pointer(c_loc(spare), 0, "spare"//c_null_char) /= 1) stop 6 ! @validate
  ! REPORT: spare = 0x
  ! LINE: at @validate in main
  ! REPORT: 1 warning in 1 launch
  !$omp target exit data map(from: height)
  if (height(1) /= 2) stop 7
end program
