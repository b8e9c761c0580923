// A mapper's sections are checked also in the form that clang 24 gives them.
// REQUIRES: cpu && llvm22 && !sanitized
// RUN: %build clang-19 -c %S/../Inputs/attaching_mapper_double.c -o %t.o
// RUN: %cc %s %t.o -Wl,--wrap=__tgt_push_mapper_component -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %status 66 %ompxray --show=note %t bug 2>&1 | %check
#include <stdlib.h>

struct list {
  int length;
  int *items;
};
#pragma omp declare mapper(struct list l) map(l, l.items[0 : l.length])

int main(int count, char **words) {
  // CHECK: [map-overruns-object]
  // CHECK-NEXT: l.items[0:l.length]
  struct list counted = {count > 1 ? 9 : 8, calloc(8, sizeof(int))};
#pragma omp target map(to : counted)
  counted.items[0] = 1;

  // CHECK: [unmapped-zero-length-section]
  struct list empty = {count > 1 ? 0 : 8, calloc(8, sizeof(int))};
#pragma omp target map(to : empty)
  empty.items[0] = 1;
}
