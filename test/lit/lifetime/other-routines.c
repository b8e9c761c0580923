// The rectangular, asynchronous and filling routines, associations, and leaked
// blocks. The blocks are short of their host arrays by one element, unless
// FIXED.
// REQUIRES: cpu && !sanitized
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray --show=note %t 2>&1 | %check
// RUN: %ompxray --show=note %t.fixed 2>&1 | %clean
#include <omp.h>
#include <stdlib.h>

int main(void) {
#ifdef FIXED
  const size_t size = 96;
#else
  const size_t size = 92;
#endif
  const int host = omp_get_initial_device();
  const size_t shape[] = {4, 6}, origin[] = {0, 0}, corner[] = {3, 5},
               one[] = {1, 1};
  float *tile = calloc(24, sizeof *tile);
  float *block = omp_target_alloc(size, 0);
  // CHECK: error: omp_target_memcpy_rect runs outside its object [map-overruns-object]
  // CHECK-NEXT: dst = 0x{{.*}} (block)
  // CHECK: The copy ends 4 bytes past
  // CHECK: all count elements, not bytes
  omp_target_memcpy_rect(block, tile, 4, 2, one, corner, origin, shape, shape,
                         0, host);
  // CHECK: error: omp_target_memcpy_async runs outside its object
  // CHECK-NEXT: src = 0x{{.*}} (block)
  omp_target_memcpy_async(tile, block, 96, 0, 0, host, 0, 0, NULL);
#pragma omp taskwait
  // CHECK: error: omp_target_memcpy_rect_async runs outside its object
  omp_target_memcpy_rect_async(block, tile, 4, 2, shape, origin, origin, shape,
                               shape, 0, host, 0, NULL);
#pragma omp taskwait
  // CHECK: error: omp_target_memset runs outside its object
  omp_target_memset(block, 0, 96, 0);
  // CHECK: error: omp_target_associate_ptr runs outside its object
  omp_target_associate_ptr(tile, block, 96, 0, 0);

#ifdef FIXED
  omp_target_disassociate_ptr(tile, 0);
#endif
  // CHECK: note: omp_target_free is given a block that is still associated [dangling-device-pointer]
  omp_target_free(block, 0); // @freed
  // CHECK: error: host data is associated with a block that was freed [dangling-device-pointer]
  // CHECK-NEXT: tile[0:24] is 96 bytes
  // CHECK: and freed at @freed
  int count = 0;
#pragma omp target map(to : tile[0 : 24]) map(count)
  count = tile != NULL;
#ifndef FIXED
  omp_target_disassociate_ptr(tile, 0);
#endif
  free(tile);

  // CHECK: note: device memory is still allocated at exit [leaked-mapping]
  // CHECK-NEXT: 1 block, 8 bytes in all, allocated at @leaked
  void *spare = omp_target_alloc(8, 0); // @leaked
#ifdef FIXED
  omp_target_free(spare, 0);
#endif
  return !spare || count != 1;
}
