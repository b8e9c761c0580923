// p[:0] comes with the mapping that used to cover it, or the nearest one.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "guard.h"

static int storage[64];

static void touch(int *cells) {
  int use = usePointers;
#pragma omp target map(alloc : cells[ : 0]) // @launch
  if (use)
    cells[0] = 1;
}

static void touchHalo(int *halo) {
  int use = usePointers;
#pragma omp target map(alloc : halo[ : 0]) // @halo
  if (use)
    halo[0] = 1;
}

int main(void) {
  int *inner = storage;
#ifdef FIXED
  int mapped = 64;
#else
  int mapped = 16;
#endif
#pragma omp target enter data map(to : inner[0 : mapped]) // @enter
  touchHalo(inner + 20);
#ifndef FIXED
#pragma omp target exit data map(release : inner[0 : mapped]) // @exit
#endif
  touch(inner);
#ifdef FIXED
#pragma omp target exit data map(from : inner[0 : mapped])
#endif
  return storage[0] + storage[20] != 2 * usePointers;
}

// CHECK: warning: kernel receives a host pointer [unmapped-zero-length-section]
// CHECK-NEXT: halo[:0] = 0x{{.*}}, a zero-length section
// CHECK-NEXT: at @halo in touchHalo
// CHECK: It is 80 bytes into the host global storage (256 bytes), and not mapped.
// CHECK-NEXT: It lies 16 bytes past the end of the nearest mapping, inner[0:mapped] (64 bytes), mapped at @enter.
// CHECK: cells[:0] = 0x
// CHECK-NEXT: at @launch in touch
// CHECK: It used to be covered by inner[0:mapped] (64 bytes), mapped at @enter and unmapped at @exit.
// CHECK: fix: map all that cells points to before this directive
// CHECK: ompxray: 2 warnings in 2 launches
