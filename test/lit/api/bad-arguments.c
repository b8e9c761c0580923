// Bad arguments get an error code; larger structs of a later header work.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | %clean
#include <assert.h>
#include <omp.h>
#include <ompxray.h>

int main(void) {
  const int invalid = OMPX_ERROR_INVALID_ARGUMENT,
            noDevice = OMPX_ERROR_INVALID_DEVICE;
  ompx_pointer_info_t info = {sizeof info}, unsized = {0};
  ompx_mapping_t unsizedMapping = {0};
  assert(ompx_fdump_mapping_tables(NULL, 0, OMPX_FORMAT_TEXT) == invalid);
  assert(ompx_fdump_mapping_tables(stdout, 0, (ompx_format_t)9) == invalid);
  assert(ompx_fdump_mapping_tables(stdout, 99, OMPX_FORMAT_TEXT) == noDevice);
  assert(ompx_fdump_mapping_tables(fopen("/dev/full", "w"), 0,
                                   OMPX_FORMAT_TEXT) == OMPX_ERROR_IO);
  assert(ompx_get_mappings(0, NULL, 1) == invalid);
  assert(ompx_get_mappings(0, &unsizedMapping, 1) == invalid);
  assert(ompx_get_mappings(-7, NULL, 0) == noDevice);
  assert(ompx_query_pointer(&info, 0, NULL) == invalid);
  assert(ompx_query_pointer(&info, 0, &unsized) == invalid);
  assert(ompx_query_pointer(&info, OMPX_ALL_DEVICES, &info) == noDevice);
  assert(ompx_query_pointer(&info, omp_get_initial_device(), &info) ==
         noDevice);
  assert(ompx_describe_pointer(&info, 0, NULL, 8) == invalid);
  assert(ompx_validate_pointer(&info, 99, NULL) == noDevice);
  assert(ompx_get_unmapped_sections(NULL, 1) == invalid);
  assert(ompx_report_unmapped_sections(NULL, OMPX_FORMAT_JSON) == invalid);

  struct Grown {
    ompx_mapping_t known;
    long added;
  } grown[3] = {{{sizeof(struct Grown)}, 7}, {{0}, 7}, {{0}, 7}};
  int a = 0, b = 0, c = 0;
#pragma omp target data map(to : a, b, c)
  assert(ompx_get_mappings(0, &grown[0].known, 2) == 3);
  assert(grown[1].known.size == sizeof(int) && grown[1].added == 0);
  assert(grown[2].known.size == 0 && grown[2].added == 7);
#pragma omp target map(from : a)
  a = 1;
  return a != 1;
}
