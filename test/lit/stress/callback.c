// On several threads, the callback calls the whole API, launches a kernel,
// causes another finding and replaces itself.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | FileCheck %s
// CHECK: 8 calls, 0 failures
// CHECK: ompxray: 8 warnings in 12 launches
#include "guard.h"
#include <ompxray.h>
#include <stdatomic.h>
#include <string.h>

static atomic_int calls, failures;

static void react(const ompx_finding_t *finding, void *sink) {
  const int device = finding->device;
  char text[32];
  int ran = 0;
  ompx_pointer_info_t info = {sizeof info};
  ompx_symbol_t symbol = {sizeof symbol};
  calls++;
#pragma omp target map(from : ran)
  ran = 1;
  failures +=
      !ran || ompx_set_finding_callback(react, sink) < 0 ||
      ompx_fdump_mapping_tables(sink, device, OMPX_FORMAT_JSON) < 0 ||
      ompx_get_mappings(device, NULL, 0) < 0 ||
      ompx_query_pointer(finding->address, device, &info) < 0 ||
      ompx_describe_pointer(finding->address, device, text, sizeof text) < 0 ||
      ompx_symbolize_device_address(&ran, device, &symbol) !=
          OMPX_ERROR_UNKNOWN_ADDRESS ||
      ompx_print_captures(sink, &ran, sizeof ran, "ran", device) < 0 ||
      ompx_validate_captures(&ran, sizeof ran, "ran", device, NULL, NULL) !=
          0 ||
      ompx_get_unmapped_sections(NULL, 0) < 0 ||
      ompx_report_unmapped_sections(sink, OMPX_FORMAT_TEXT) < 0;
  if (strlen(finding->variable) == 1) {
    snprintf(text, sizeof text, "again %s", finding->variable);
    failures += ompx_validate_pointer(finding->address, device, text) != 1;
  }
}

#define LAUNCH(name)                                                           \
  {                                                                            \
    int use = usePointers, storage[8] = {0}, *(name) = storage + 4;            \
    _Pragma("omp target") if (use) * (name) = 1;                               \
  }

int main(void) {
  FILE *sink = fopen("/dev/null", "w");
  ompx_set_finding_callback(react, sink);
#pragma omp parallel sections num_threads(4)
  {LAUNCH(a)
#pragma omp section
       LAUNCH(b)
#pragma omp section
           LAUNCH(c)
#pragma omp section
               LAUNCH(d)} fprintf(stderr, "%d calls, %d failures\n", calls,
                                  failures);
  return fclose(sink);
}
