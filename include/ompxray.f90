! The Fortran face of ompxray.h. Module files differ between compilers, so
! compile this file with the program, and link libompxray.
!
! Functions that return an integer give a negative OMPX_ERROR_* code on failure.
! A device argument that is left out means the default device, or, for tables,
! all devices. Get addresses with c_loc.
module ompxray
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: ompx_print_mapping_tables, ompx_get_mappings, ompx_query_pointer
  public :: ompx_describe_pointer, ompx_validate_pointer, ompx_get_unmapped_sections
  public :: ompx_report_unmapped_sections, ompx_set_finding_callback, ompx_string
  public :: ompx_symbolize_device_address, ompx_ignore_range, ompx_name_range

  integer(c_int), parameter, public :: OMPX_ALL_DEVICES = -1, OMPX_DEFAULT_DEVICE = -2
  integer(c_int64_t), parameter, public :: OMPX_INFINITE_REFS = -1
  integer(c_int), parameter, public :: OMPX_ERROR_INVALID_ARGUMENT = -1, &
    OMPX_ERROR_INVALID_DEVICE = -2, OMPX_ERROR_UNAVAILABLE = -3, OMPX_ERROR_IO = -4, &
    OMPX_ERROR_UNKNOWN_ADDRESS = -5
  integer(c_int), parameter, public :: OMPX_SYMBOL_UNKNOWN = 0, OMPX_SYMBOL_CODE = 1, &
    OMPX_SYMBOL_GLOBAL = 2, OMPX_SYMBOL_MAPPING = 3, OMPX_SYMBOL_ALLOCATION = 4
  integer(c_int), parameter, public :: OMPX_FORMAT_TEXT = 0, OMPX_FORMAT_JSON = 1
  integer(c_int), parameter, public :: OMPX_SEVERITY_NOTE = 0, OMPX_SEVERITY_WARNING = 1, &
    OMPX_SEVERITY_ERROR = 2
  integer(c_int), parameter, public :: OMPX_POINTER_UNKNOWN = 0, OMPX_POINTER_NULL = 1, &
    OMPX_POINTER_MAPPED = 2, OMPX_POINTER_DEVICE = 3, OMPX_POINTER_FREED = 4, &
    OMPX_POINTER_OTHER_DEVICE = 5, OMPX_POINTER_ONE_PAST_END = 6, OMPX_POINTER_PINNED = 7, &
    OMPX_POINTER_MANAGED = 8, OMPX_POINTER_HOST_HEAP = 9, OMPX_POINTER_HOST_STACK = 10, &
    OMPX_POINTER_HOST_GLOBAL = 11, OMPX_POINTER_HOST_CODE = 12

  ! The structs of ompxray.h. The module sets struct_size; ompx_string reads the strings.
  type, bind(c), public :: ompx_place_t
    type(c_ptr) :: file, function
    integer(c_int) :: line
  end type

  type, bind(c), public :: ompx_mapping_t
    integer(c_size_t) :: struct_size
    integer(c_int) :: device
    type(c_ptr) :: host, target
    integer(c_size_t) :: size
    integer(c_int64_t) :: dynamic_refs, hold_refs
    type(c_ptr) :: name
    type(ompx_place_t) :: mapped_at, last_to_device, last_from_device
  end type

  type, bind(c), public :: ompx_pointer_info_t
    integer(c_size_t) :: struct_size
    integer(c_int) :: kind, usable, device
    type(c_ptr) :: target, begin
    integer(c_size_t) :: size
    type(c_ptr) :: name
    type(ompx_place_t) :: created_at
  end type

  type, bind(c), public :: ompx_symbol_t
    integer(c_size_t) :: struct_size
    integer(c_int) :: kind
    type(c_ptr) :: name, linker_name, begin
    integer(c_size_t) :: size, offset
    type(c_ptr) :: image
    type(ompx_place_t) :: place
  end type

  type, bind(c), public :: ompx_unmapped_section_t
    integer(c_size_t) :: struct_size
    type(c_ptr) :: variable
    type(ompx_place_t) :: location
    integer(c_int) :: device, implicit
    integer(c_int64_t) :: count
    type(c_ptr) :: address
    integer(c_int) :: kind
    type(c_ptr) :: received
  end type

  type, bind(c), public :: ompx_finding_t
    integer(c_size_t) :: struct_size
    type(c_ptr) :: kind
    integer(c_int) :: severity
    type(c_ptr) :: variable
    integer(c_int) :: device
    type(c_ptr) :: address
    type(ompx_place_t) :: location
    type(c_ptr) :: related
    integer(c_size_t) :: related_count
    type(c_ptr) :: message, fix
  end type

  interface
    ! callback is c_funloc of a bind(c) subroutine that takes an ompx_finding_t
    ! and a c_ptr by value.
    integer(c_int) function ompx_set_finding_callback(callback, user_data) bind(c)
      import
      type(c_funptr), value :: callback
      type(c_ptr), value :: user_data
    end function

    ! Called directly, so that a finding has the caller's line. name ends in c_null_char.
    integer(c_int) function ompx_validate_pointer(pointer, device, name) bind(c)
      import
      type(c_ptr), value :: pointer
      integer(c_int), value :: device
      character(kind=c_char), intent(in) :: name(*)
    end function

    integer(c_int) function c_name(address, size, name) bind(c, name="ompx_name_range")
      import
      type(c_ptr), value :: address
      integer(c_size_t), value :: size
      character(kind=c_char), intent(in) :: name(*)
    end function

    integer(c_int) function c_ignore(address, size, kind) bind(c, name="ompx_ignore_range")
      import
      type(c_ptr), value :: address, kind
      integer(c_size_t), value :: size
    end function

    integer(c_int) function c_dump(stream, device, format) bind(c, name="ompx_fdump_mapping_tables")
      import
      type(c_ptr), value :: stream
      integer(c_int), value :: device, format
    end function

    integer(c_int) function c_mappings(device, mappings, capacity) bind(c, name="ompx_get_mappings")
      import
      integer(c_int), value :: device
      type(ompx_mapping_t) :: mappings(*)
      integer(c_size_t), value :: capacity
    end function

    integer(c_int) function c_query(pointer, device, info) bind(c, name="ompx_query_pointer")
      import
      type(c_ptr), value :: pointer
      integer(c_int), value :: device
      type(ompx_pointer_info_t) :: info
    end function

    integer(c_int) function c_symbolize(address, device, symbol) &
        bind(c, name="ompx_symbolize_device_address")
      import
      type(c_ptr), value :: address
      integer(c_int), value :: device
      type(ompx_symbol_t) :: symbol
    end function

    integer(c_int) function c_describe(pointer, device, buffer, capacity) &
        bind(c, name="ompx_describe_pointer")
      import
      type(c_ptr), value :: pointer
      integer(c_int), value :: device
      character(kind=c_char) :: buffer(*)
      integer(c_size_t), value :: capacity
    end function

    integer(c_int) function c_sections(sections, capacity) bind(c, name="ompx_get_unmapped_sections")
      import
      type(ompx_unmapped_section_t) :: sections(*)
      integer(c_size_t), value :: capacity
    end function

    integer(c_int) function c_report(stream, format) bind(c, name="ompx_report_unmapped_sections")
      import
      type(c_ptr), value :: stream
      integer(c_int), value :: format
    end function

    type(c_ptr) function fdopen(descriptor, mode) bind(c)
      import
      integer(c_int), value :: descriptor
      character(kind=c_char), intent(in) :: mode(*)
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  integer(c_int) function given_or(value, default)
    integer, intent(in), optional :: value
    integer(c_int), intent(in) :: default
    given_or = default
    if (present(value)) given_or = value
  end function

  ! Standard output as a C stream, after what the program has printed so far.
  type(c_ptr) function standard_output()
    use, intrinsic :: iso_fortran_env, only: output_unit
    type(c_ptr), save :: stream = c_null_ptr
    flush (output_unit)
    if (.not. c_associated(stream)) stream = fdopen(1, "w"//c_null_char)
    standard_output = stream
  end function

  function ompx_string(text) result(copy)
    type(c_ptr), intent(in) :: text
    character(:), allocatable :: copy
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    call c_f_pointer(text, letters, [strlen(text)])
    allocate (character(size(letters)) :: copy)
    do i = 1, size(letters)
      copy(i:i) = letters(i)
    end do
  end function

  integer function ompx_print_mapping_tables(device, format)
    integer, intent(in), optional :: device, format
    ompx_print_mapping_tables = c_dump(standard_output(), given_or(device, OMPX_ALL_DEVICES), &
                                       given_or(format, OMPX_FORMAT_TEXT))
  end function

  ! Returns how many there are, which may be more than fit.
  integer function ompx_get_mappings(mappings, device)
    type(ompx_mapping_t), intent(out), contiguous :: mappings(:)
    integer, intent(in), optional :: device
    mappings%struct_size = storage_size(mappings)/8
    ompx_get_mappings = c_mappings(given_or(device, OMPX_ALL_DEVICES), mappings, &
                                   size(mappings, kind=c_size_t))
  end function

  integer function ompx_query_pointer(pointer, info, device)
    type(c_ptr), intent(in) :: pointer
    type(ompx_pointer_info_t), intent(out) :: info
    integer, intent(in), optional :: device
    info%struct_size = c_sizeof(info)
    ompx_query_pointer = c_query(pointer, given_or(device, OMPX_DEFAULT_DEVICE), info)
  end function

  integer function ompx_symbolize_device_address(address, symbol, device)
    type(c_ptr), intent(in) :: address
    type(ompx_symbol_t), intent(out) :: symbol
    integer, intent(in), optional :: device
    symbol%struct_size = c_sizeof(symbol)
    ompx_symbolize_device_address = c_symbolize(address, given_or(device, OMPX_DEFAULT_DEVICE), &
      symbol)
  end function

  ! Empty on failure.
  function ompx_describe_pointer(pointer, device) result(text)
    type(c_ptr), intent(in) :: pointer
    integer, intent(in), optional :: device
    character(:), allocatable :: text
    integer :: length
    text = ""
    do
      length = c_describe(pointer, given_or(device, OMPX_DEFAULT_DEVICE), text, len(text, c_size_t))
      if (length < len(text)) exit
      text = repeat(" ", length + 1)
    end do
    text = text(1:length)
  end function

  ! Returns how many there are, which may be more than fit.
  integer function ompx_get_unmapped_sections(sections)
    type(ompx_unmapped_section_t), intent(out), contiguous :: sections(:)
    sections%struct_size = storage_size(sections)/8
    ompx_get_unmapped_sections = c_sections(sections, size(sections, kind=c_size_t))
  end function

  integer function ompx_report_unmapped_sections(format)
    integer, intent(in), optional :: format
    ompx_report_unmapped_sections = c_report(standard_output(), given_or(format, OMPX_FORMAT_TEXT))
  end function

  ! size counts bytes. Without a kind, all findings on the range are meant.
  integer function ompx_ignore_range(address, size, kind)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: size
    character(*), intent(in), optional :: kind
    character(:, kind=c_char), allocatable, target :: terminated
    if (present(kind)) then
      terminated = trim(kind)//c_null_char
      ompx_ignore_range = c_ignore(address, size, c_loc(terminated))
    else
      ompx_ignore_range = c_ignore(address, size, c_null_ptr)
    end if
  end function

  ! size counts bytes. A blank name removes the earlier ones.
  integer function ompx_name_range(address, size, name)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: size
    character(*), intent(in) :: name
    ompx_name_range = c_name(address, size, trim(name)//c_null_char)
  end function
end module
