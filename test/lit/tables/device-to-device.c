// A copy within a device counts as a copy to it.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t 2>&1 | %check
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: %t.rebuilt 2>&1 >/dev/null | %clean
// CHECK: into, mapped at @map; copied in at @copy, out never
#include <omp.h>
#include <ompxray.h>

int main(void) {
  int from[4] = {1, 2, 3, 4}, into[4], sum = 0;
#pragma omp target data map(to : from) map(alloc : into) // @map
  {
    void *source = omp_get_mapped_ptr(from, 0),
         *target = omp_get_mapped_ptr(into, 0);
    omp_target_memcpy(target, source, sizeof from, 0, 0, 0, 0); // @copy
    ompx_fdump_mapping_tables(stdout, 0, OMPX_FORMAT_TEXT);
#pragma omp target map(from : sum)
    sum = into[0] + into[3];
  }
  return sum != 5;
}
