// An APU that skips all maps makes a host pointer work, and the summary says
// what that hides. A section that runs past its array is still an error.
// REQUIRES: zero-copy
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check --implicit-check-not=warning:
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: error: {{.*}} [map-overruns-object]
// CHECK: at @launch
// CHECK: not checked: map clauses and unmapped pointers on {{.*}} has chosen zero-copy by itself
#include <stdlib.h>

#ifdef FIXED
enum { Length = 64 };
#else
enum { Length = 65 };
#endif

int main(void) {
  int *cells = calloc(64, sizeof *cells), *stray = calloc(1, sizeof *stray);
#pragma omp target map(cells[0 : Length]) // @launch
  *stray = ++cells[0];
  const int fails = *stray != 1;
  free(cells);
  free(stray);
  return fails;
}
