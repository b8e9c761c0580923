// The callback runs once for a site, before the kernel, and may use the API.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t | %check
#include "guard.h"
#include <ompxray.h>

static void react(const ompx_finding_t *finding, void *tag) {
  printf("%s: %s %d %s on line %u of %s\n", (const char *)tag, finding->kind,
         finding->severity, finding->variable, finding->location.line,
         finding->location.function);
  ompx_fdump_mapping_tables(stdout, finding->device, OMPX_FORMAT_TEXT);
}

int main(void) {
  int use = usePointers, ran = 0, storage[8] = {0}, *p = storage + 4;
  ompx_set_finding_callback(react, "mine");
  for (int round = 0; round < 2; round++) {
#pragma omp target map(tofrom : ran) // @launch
    ran += use ? *p : 1;
    printf("ran %d\n", ran);
  }
  ompx_set_finding_callback(NULL, NULL);
#pragma omp target map(tofrom : ran)
  ran += use ? *p : 1;
}

// CHECK: mine: unmapped-zero-length-section 1 p on line @launch of main
// CHECK: ran, mapped at @launch
// CHECK-NEXT: ran 1
// CHECK-NEXT: ran 2
// CHECK-NOT: mine
