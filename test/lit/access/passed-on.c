// A pointer that leaves its section and goes to another function still belongs
// to that section. Its writes are skipped, or they would wreck the heap that
// the CPU device shares with the runtime.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <stdlib.h>

enum { Count = 8192 };
#ifdef FIXED
enum { Mapped = Count };
#else
enum { Mapped = Count / 2 };
#endif

__attribute__((noinline)) static void set(long *cell) { *cell = -1; } // @write

int main(void) {
  long *cells = calloc(Count, sizeof *cells);
#pragma omp target map(cells[0 : Mapped])
  for (int i = 0; i < Count; i++)
    set(cells + i);
  const int IsWrong = cells[0] != -1;
  free(cells);
  return IsWrong;
}

// CHECK: error: kernel writes outside a mapped section [out-of-section]
// CHECK-NEXT: cells[4096] {{.*}} at @write
// CHECK: skipped
// CHECK: ompxray: 1 error in 1 launch
