// Device addresses that outlive their block or mapping.
// With zero-copy, LLVM 19 makes this program's pointers null.
// UNSUPPORTED: zero-copy
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "forall.h"
#include "guard.h"
#include <omp.h>

int main() {
  const int use = usePointers;
  int table[100] = {};
  auto *block = static_cast<int *>(omp_target_alloc(4096, 0)); // @alloc
#pragma omp target enter data map(to : table)                  // @enter
  auto *copy = static_cast<int *>(omp_get_mapped_ptr(table, 0));
  int *slice = block + 4;
#ifndef FIXED
  omp_target_free(block, 0);                     // @free
#pragma omp target exit data map(delete : table) // @exit
#endif
  forall(4, [slice, use](int i) {
    if (use)
      slice[i] = i;
  });
#pragma omp target is_device_ptr(copy)
  if (use)
    copy[0] = 1;
#ifdef FIXED
  omp_target_free(block, 0);
#pragma omp target exit data map(from : table)
#endif
  return table[0] != use;
}

// CHECK: warning: kernel receives freed device memory [dangling-device-pointer]
// CHECK-NEXT: body.slice = 0x
// CHECK: 16 bytes into a block of 4096 bytes from omp_target_alloc at @alloc and freed at @free.
// CHECK: [dangling-device-pointer]
// CHECK-NEXT: copy = 0x
// CHECK: the device copy of table (400 bytes), mapped at @enter and unmapped at @exit.
// CHECK: ompxray: 2 warnings in 2 launches
