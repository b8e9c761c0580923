// Unmapped pointers that are legal or harmless are notes, each with its reason.
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %ompxray --show=note %t 2>&1 | %check
#include "forall.h"
#include <omp.h>

int main(int argc, char **) {
  const int none = argc - 1;
  auto *block = static_cast<int *>(omp_target_alloc(64, 0));
#pragma omp target
  block[0] = 1;
  // CHECK: note: device pointer passed as an unmapped section
  // CHECK: IBM XL
  // CHECK-NEXT: fix: add is_device_ptr(block)
  forall(4, [=](int i) { block[i] = i; });
  // CHECK: note: device pointer passed as an unmapped section
  // CHECK-NEXT: body.block = 0x
  omp_target_free(block, 0);

  int *cells = new int[1], *halo = new int[1], *idle = new int[1];
#pragma omp target map(tofrom : cells[0 : none])
  for (int i = 0; i < none; i++)
    cells[i] = 0;
  // CHECK: cells[0:none] = 0x
  // CHECK: The length came out as 0

#pragma omp target data map(to : halo[0 : none]) // @empty
  forall(4, [=](int i) {
    if (i < none)
      halo[i] = 0;
  });
  // CHECK: body.halo = 0x
  // CHECK: It was mapped with a length of 0 at @empty

  forall(none, [=](int i) { idle[i] = 0; });
  // CHECK: body.idle = 0x
  // CHECK: loop has no iterations

  int *first = new int[4](), *last = first + 4;
#pragma omp target map(tofrom : first[0 : 4])
  first[0] = last != nullptr;
  // CHECK: last = 0x
  // CHECK: one past the end of first[0:4]
}
