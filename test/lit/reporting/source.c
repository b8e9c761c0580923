// The line is quoted, with a caret under the variable, while the file is there.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: rm -f %t.c && sed 's/$/\r/' %s > %t.c
// RUN: %cc %t.c -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --strict-whitespace
// RUN: rm %t.c && mkfifo %t.c && %ompxray %t 2>&1 | FileCheck %s --check-prefix=GONE
// GONE: on a GPU, using it faults.
// GONE-NEXT: fix:
#include "guard.h"

int main(void) {
  int use = usePointers, strays[8] = {0}, *stray = strays + 4;
#pragma omp target // not this stray
  if (use)
    /* é */ *stray = 1;
  // CHECK:      {{^}}     [[@LINE-1]] | /* é */ *stray = 1;{{$}}
  // CHECK-NEXT: {{^}}        |          ^~~~~{{$}}
}
