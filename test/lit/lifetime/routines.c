// omp_target_free and omp_target_memcpy, stopped before the damage.
// RUN: %cc %s -o %t
// RUN: %ompxray %t fixed 2>&1 | %clean
// RUN: %status 66 %ompxray --halt-on=error %t double 2>&1 | %check --check-prefix=DOUBLE
// RUN: %status 66 %ompxray --halt-on=error %t foreign 2>&1 | %check --check-prefix=FOREIGN
// RUN: %status 66 %ompxray --halt-on=error %t device 2>&1 | %check --check-prefix=DEVICE
// RUN: %status 66 %ompxray --halt-on=error %t past 2>&1 | %check --check-prefix=PAST
// RUN: %status 66 %ompxray --halt-on=error %t short 2>&1 | %check --check-prefix=SHORT
// RUN: %status 66 %ompxray --halt-on=error %t swapped 2>&1 | %check --check-prefix=SWAPPED
#include <omp.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
#define IS(mistake) (strcmp(argv[argc - 1], #mistake) == 0)
  const int host = omp_get_initial_device();
  char *data = calloc(IS(short) ? 32 : 64, 1);
  char *block = omp_target_alloc(64, 0);                            // @alloc
  omp_target_memcpy(block, data, 64, IS(past) ? 8 : 0, 0, 0, host); // @copy
  // PAST: error: omp_target_memcpy runs outside its object [map-overruns-object]
  // PAST-NEXT: dst = 0x
  // PAST-NEXT: at @copy in main
  // PAST-NEXT: a block of 64 bytes from omp_target_alloc at @alloc
  // PAST-NEXT: The copy ends 8 bytes past the end
  // SHORT: src = 0x
  // SHORT: The copy ends 32 bytes past the end
#pragma omp target is_device_ptr(block)
  block[0] = 1;
  omp_target_memcpy(data, block, 64, 0, 0, IS(swapped) ? 0 : host,
                    IS(swapped) ? host : 0);
  // SWAPPED: error: omp_target_memcpy is given no memory of that device [not-a-device-pointer]
  // SWAPPED: fix: the order is destination, then source
  const int owner = IS(device) ? 1 : 0;
  omp_target_free(IS(foreign) ? data : block, owner); // @free
  // FOREIGN: error: omp_target_free is given no block of omp_target_alloc [not-a-device-pointer]
  // DEVICE: error: omp_target_free is given a block of another device [wrong-device]
  if (IS(double))
    omp_target_free(block, 0); // @again
  // DOUBLE: error: omp_target_free is given freed memory [dangling-device-pointer]
  // DOUBLE: at @again in main
  // DOUBLE-NEXT: from omp_target_alloc at @alloc and freed at @free
  omp_target_free(NULL, 0);
  omp_target_free(omp_target_alloc(8, host), host);
  free(data);
}
