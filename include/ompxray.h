/* ompxray: look into libomptarget's mappings from the application.
 *
 * Every function is thread-safe, may be called from the finding callback, and
 * neither aborts nor throws. A negative result is an ompx_error_t.
 *
 * Structs start with their size, so that later releases can add fields. Set
 * struct_size to sizeof the struct before asking for one to be filled in; in an
 * array, the first element's is enough. Strings in them stay valid until the
 * process ends, unless a comment says otherwise.
 *
 * With OMPXRAY_DISABLE defined, the functions are empty and need no library:
 * nothing is found, listed or written. */
#ifndef OMPXRAY_H
#define OMPXRAY_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef OMPXRAY_DISABLE
#define OMPXRAY_API static inline __attribute__((unused))
#else
#define OMPXRAY_API __attribute__((visibility("default")))
#endif

/** As a device number: every device. */
#define OMPX_ALL_DEVICES (-1)

/** As a device number: omp_get_default_device(). In a program with no OpenMP
 * device, numbers are CUDA's or HIP's, and this is the thread's current GPU. */
#define OMPX_DEFAULT_DEVICE (-2)

/** As a reference count: the mapping is never released by a directive. */
#define OMPX_INFINITE_REFS UINT64_MAX

typedef enum ompx_error_t {
  /** A null pointer, an unknown format, or a struct_size that is too small. */
  OMPX_ERROR_INVALID_ARGUMENT = -1,
  /** No offload device has this number. The host's number is not one. */
  OMPX_ERROR_INVALID_DEVICE = -2,
  /** ompxray cannot follow the runtime in this process, and has said why. */
  OMPX_ERROR_UNAVAILABLE = -3,
  /** The stream refused the output. */
  OMPX_ERROR_IO = -4,
  /** The address is in nothing that ompxray knows on that device. */
  OMPX_ERROR_UNKNOWN_ADDRESS = -5
} ompx_error_t;

typedef enum ompx_format_t
#ifdef __cplusplus
    : unsigned /* As in C, where any value can be passed. */
#endif
{ OMPX_FORMAT_TEXT,
  /** JSON Lines. */
  OMPX_FORMAT_JSON } ompx_format_t;

/** What is not known is "" or 0. */
typedef struct ompx_place_t {
  const char *file;
  const char *function;
  unsigned line;
} ompx_place_t;

/*--- Mapping tables --------------------------------------------------------*/

typedef struct ompx_mapping_t {
  size_t struct_size;
  int device;
  const void *host;
  void *target;
  size_t size;
  uint64_t dynamic_refs;
  uint64_t hold_refs;
  /** As in the map clause; "" if the compiler recorded none. */
  const char *name;
  ompx_place_t mapped_at;
  /** The latest transfer each way; all unknown if there has been none. */
  ompx_place_t last_to_device;
  ompx_place_t last_from_device;
} ompx_mapping_t;

/** Writes the table of one device, or of OMPX_ALL_DEVICES, with its
 * omp_target_alloc blocks and totals, and flushes the stream. Returns 0. */
OMPXRAY_API int ompx_fdump_mapping_tables(FILE *stream, int device,
                                          ompx_format_t format);

/** Copies up to capacity mappings of one device, or of OMPX_ALL_DEVICES, by
 * device and host address. Returns how many there are, which may be more.
 * mappings may be null if capacity is 0. */
OMPXRAY_API int ompx_get_mappings(int device, ompx_mapping_t *mappings,
                                  size_t capacity);

/*--- Addresses -------------------------------------------------------------*/

typedef enum ompx_pointer_kind_t {
  OMPX_POINTER_UNKNOWN,
  OMPX_POINTER_NULL,
  /** A host address that is mapped on the device. */
  OMPX_POINTER_MAPPED,
  /** Live memory of the device, whoever allocated it. */
  OMPX_POINTER_DEVICE,
  /** Device memory that was recently freed or unmapped. */
  OMPX_POINTER_FREED,
  /** Memory of another device, or a host address mapped only there. */
  OMPX_POINTER_OTHER_DEVICE,
  /** The host address just after a mapping; the runtime does not match it. */
  OMPX_POINTER_ONE_PAST_END,
  OMPX_POINTER_PINNED,
  OMPX_POINTER_MANAGED,
  OMPX_POINTER_HOST_HEAP,
  OMPX_POINTER_HOST_STACK,
  OMPX_POINTER_HOST_GLOBAL,
  OMPX_POINTER_HOST_CODE
} ompx_pointer_kind_t;

typedef struct ompx_pointer_info_t {
  size_t struct_size;
  ompx_pointer_kind_t kind;
  /** Non-zero if a kernel that names or captures the pointer can use it. */
  int usable;
  /** The device that owns or maps the memory; -1 if there is none. */
  int device;
  /** What such a kernel receives. */
  void *target;
  /** The mapping or allocation around the pointer; size is 0 if unknown. */
  const void *begin;
  size_t size;
  const char *name;
  ompx_place_t created_at;
} ompx_pointer_info_t;

/** Says what pointer is, as seen from device. It is never dereferenced and
 * nothing is reported. Returns 0. */
OMPXRAY_API int ompx_query_pointer(const void *pointer, int device,
                                   ompx_pointer_info_t *info);

/** The same in words, with the history of a mapping, in the manner of snprintf:
 * returns the full length, and buffer may be null if capacity is 0. */
OMPXRAY_API int ompx_describe_pointer(const void *pointer, int device,
                                      char *buffer, size_t capacity);

/** Checks pointer as if a kernel on device were about to use it with no map
 * clause. Returns 0 if it would work. Otherwise it reports a finding under
 * name, which may be null, and returns 1. */
OMPXRAY_API int ompx_validate_pointer(const void *pointer, int device,
                                      const char *name);

typedef enum ompx_symbol_kind_t {
  OMPX_SYMBOL_UNKNOWN,
  /** A kernel, an outlined region or a function. */
  OMPX_SYMBOL_CODE,
  OMPX_SYMBOL_GLOBAL,
  /** The device copy of mapped data. */
  OMPX_SYMBOL_MAPPING,
  /** From omp_target_alloc, CUDA or HIP. */
  OMPX_SYMBOL_ALLOCATION
} ompx_symbol_kind_t;

typedef struct ompx_symbol_t {
  size_t struct_size;
  ompx_symbol_kind_t kind;
  /** Demangled, such as "target region in main at app.c:12"; "" if none. */
  const char *name;
  /** For what was found in a device image, as is image; else "". */
  const char *linker_name;
  /** The device address and size of the whole, and how far in the address is.
   */
  const void *begin;
  size_t size;
  size_t offset;
  const char *image;
  /** The source of an instruction, or where data was mapped or allocated. */
  ompx_place_t place;
} ompx_symbol_t;

/** Says what an address on device is. Returns 0, or OMPX_ERROR_UNKNOWN_ADDRESS
 * with the name "unknown", which host addresses and freed memory also get. */
OMPXRAY_API int ompx_symbolize_device_address(const void *address, int device,
                                              ompx_symbol_t *symbol);

/*--- Zero-length sections --------------------------------------------------*/

typedef struct ompx_unmapped_section_t {
  size_t struct_size;
  const char *variable;
  ompx_place_t location;
  int device;
  /** Non-zero for a pointer that was used or captured with no map clause. */
  int implicit;
  uint64_t count;
  /** The pointer, what it was, and what was passed on, the latest time. */
  const void *address;
  ompx_pointer_kind_t kind;
  const void *received;
} ompx_unmapped_section_t;

/** Copies up to capacity of the non-null zero-length sections that have matched
 * no mapping so far, one for each item and device, oldest first. Returns how
 * many there are. sections may be null if capacity is 0. */
OMPXRAY_API int ompx_get_unmapped_sections(ompx_unmapped_section_t *sections,
                                           size_t capacity);

/** Writes the same list and flushes the stream. Returns its length. */
OMPXRAY_API int ompx_report_unmapped_sections(FILE *stream,
                                              ompx_format_t format);

/*--- Findings --------------------------------------------------------------*/

typedef enum ompx_severity_t {
  OMPX_SEVERITY_NOTE,
  OMPX_SEVERITY_WARNING,
  OMPX_SEVERITY_ERROR
} ompx_severity_t;

typedef struct ompx_related_place_t {
  /** Such as "mapped", "freed" or "called-from". */
  const char *role;
  ompx_place_t place;
} ompx_related_place_t;

/** It and all that it points to last only for the callback. */
typedef struct ompx_finding_t {
  size_t struct_size;
  /** Such as "unmapped-capture". */
  const char *kind;
  ompx_severity_t severity;
  const char *variable;
  int device;
  const void *address;
  ompx_place_t location;
  const ompx_related_place_t *related;
  size_t related_count;
  const char *message;
  const char *fix;
} ompx_finding_t;

typedef void (*ompx_finding_callback_t)(const ompx_finding_t *finding,
                                        void *user_data);

/** Has callback called for the first occurrence of each finding that is not
 * suppressed, notes included, before the kernel starts and on the thread that
 * launches it. Calls on several threads can overlap. It is not called once the
 * process is crashing or exiting. Null removes it. Returns 0. */
OMPXRAY_API int ompx_set_finding_callback(ompx_finding_callback_t callback,
                                          void *user_data);

/** Declares that findings of a kind, such as "stale-host-read", are meant on
 * these host or device bytes; they then count as suppressed. A null kind stands
 * for all. It lasts until the heap object around address is freed, or else for
 * good. Returns 0, or OMPX_ERROR_INVALID_ARGUMENT for an unknown kind. */
OMPXRAY_API int ompx_ignore_range(const void *address, size_t size,
                                  const char *kind);

/** Has findings, dumps and the timeline call these host or device bytes by a
 * name, which is copied. It replaces the names of all ranges that it overlaps;
 * a null name only removes them. It lasts until the memory around address is
 * freed. Returns 0, or OMPX_ERROR_INVALID_ARGUMENT for a range that wraps
 * around. */
OMPXRAY_API int ompx_name_range(const void *address, size_t size,
                                const char *name);

/*--- Captures --------------------------------------------------------------*/

/** Checks the pointers in a closure, functor or struct, as if a kernel on
 * device were about to get a copy of it. name is the caller's variable that is,
 * or points to, the object: debug information gives its type. Findings are
 * reported as at a launch. Returns the number of warnings and errors, and gives
 * each of those to visit, which may be null. */
OMPXRAY_API int ompx_validate_captures(const void *object, size_t size,
                                       const char *name, int device,
                                       ompx_finding_callback_t visit,
                                       void *user_data);

/** Writes each capture or member with its type and value, and what a pointer
 * points to, and flushes the stream. Nothing is reported. Returns 0. */
OMPXRAY_API int ompx_print_captures(FILE *stream, const void *object,
                                    size_t size, const char *name, int device);

#ifdef OMPXRAY_DISABLE
#include "ompxray_disabled.h"
#endif

#ifdef __cplusplus
}
#endif

#endif /* OMPXRAY_H */
