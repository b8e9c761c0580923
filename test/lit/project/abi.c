// What programs have compiled into them since release 1.0. A struct may only
// grow at its end, and an enumeration likewise.
// REQUIRES: cpu
// RUN: %clang -fsyntax-only -I%root/include %s
#include <ompxray.h>

#define AT(type, field, offset)                                                \
  _Static_assert(offsetof(type, field) == (offset), #field)

_Static_assert(sizeof(ompx_place_t) == 24 && sizeof(ompx_related_place_t) == 32,
               "these two lie inside others, and cannot grow");
AT(ompx_mapping_t, name, 56);
AT(ompx_mapping_t, last_from_device, 112);
AT(ompx_pointer_info_t, target, 24);
AT(ompx_pointer_info_t, created_at, 56);
AT(ompx_symbol_t, begin, 32);
AT(ompx_symbol_t, place, 64);
AT(ompx_unmapped_section_t, count, 48);
AT(ompx_unmapped_section_t, received, 72);
AT(ompx_finding_t, location, 48);
AT(ompx_finding_t, fix, 96);
_Static_assert(OMPX_FORMAT_JSON == 1 && OMPX_POINTER_HOST_CODE == 12 &&
                   OMPX_SYMBOL_ALLOCATION == 4 && OMPX_SEVERITY_ERROR == 2 &&
                   OMPX_ERROR_UNKNOWN_ADDRESS == -5,
               "enumerators");
