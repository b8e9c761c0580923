// clang 19 drops the map type of a member that points to pointers. FIXED takes
// the advice.
// REQUIRES: llvm19
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any env OMPXRAY_OPTIONS=json=%t.json %t 2>&1 | %check
// RUN: %report --diff %t.json | cmp - /dev/null
// RUN: %t.fixed 2>&1 | %clean
#include <stdlib.h>

enum { N = 8 };
struct list {
  int **slots;
};

#ifdef FIXED
#define SEND(list)                                                             \
  int **p = list.slots;                                                        \
  _Pragma("omp target update to(p[0 : N])")
#else
#define SEND(list)
#endif

int main(void) {
  struct list all = {calloc(N, sizeof *all.slots)};
  int empty = 0;
  // CHECK: [uninitialized-read]
  // CHECK: The compiler has left out any copy that the directive at @maps asks for.
  // CHECK: fix: compile with a newer clang; or copy all.slots into a local pointer p, and add target update to(p[0:N]) while it is mapped
#pragma omp target data map(to : all, all.slots[0 : N]) // @maps
  {
    SEND(all)
#pragma omp target map(empty)
    if (!all.slots[1])
      empty++;
  }
  // CHECK: [uninitialized-read]
  // CHECK: The compiler has left out any copy that the directive at @updates asks for.
#pragma omp target data map(to : all) map(alloc : all.slots[0 : N])
  {
#pragma omp target update to(all.slots[0 : N]) // @updates
    SEND(all)
#pragma omp target map(empty)
    if (!all.slots[2])
      empty++;
  }
  return empty != 2;
}
