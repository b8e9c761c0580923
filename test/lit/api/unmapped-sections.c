// The list of zero-length sections that matched nothing.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t | %check
#include "guard.h"
#include <assert.h>
#include <ompxray.h>
#include <string.h>

int main(void) {
  int use = usePointers, storage[3][8] = {{0}};
  int *present = storage[0], *implied = storage[2], *spelled = storage[2] + 1;
  assert(ompx_report_unmapped_sections(stdout, OMPX_FORMAT_TEXT) == 0);
  // CHECK: no unmapped zero-length sections
#pragma omp target data map(to : present[0 : 8])
  for (int round = 0; round < 3; round++) {
#pragma omp target map(alloc : spelled[ : 0], present[ : 0]) // @launch
    if (use)
      *present = *implied + *spelled;
  }

  ompx_unmapped_section_t found[2] = {{sizeof found[0]}};
  assert(ompx_get_unmapped_sections(found, 2) == 2);
  assert(strcmp(found[0].variable, "implied") == 0 && found[0].implicit);
  assert(found[0].address == implied && found[0].received == implied);
  assert(found[0].count == 3 && found[0].kind == OMPX_POINTER_HOST_STACK);
  assert(!found[1].implicit && strcmp(found[1].location.function, "main") == 0);

  assert(ompx_report_unmapped_sections(stdout, OMPX_FORMAT_TEXT) == 2);
  // CHECK-NEXT: 2 unmapped zero-length sections
  // CHECK-NEXT: implied = 0x{{.*}} (host-stack), implicit at @launch, device 0, 3 times; passed as it is
  // CHECK-NEXT: spelled[:0] = 0x{{.*}} (host-stack), explicit at @launch
  ompx_report_unmapped_sections(stdout, OMPX_FORMAT_JSON);
  // CHECK-NEXT: {"schema":1,"type":"unmapped-section","variable":"implied",
}
