// libgomp puts the sections of a directive right next to each other.
// REQUIRES: cpu
// RUN: %rebuild-gcc -fopenacc -O1 %s -DCOUNT=8 -o %t
// RUN: %rebuild-gcc -fopenacc -O1 %s -DCOUNT=16 -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | FileCheck %s
// RUN: %t.fixed 2>&1 | %clean
// CHECK: [out-of-section]
// CHECK: past the end of middle[0:COUNT]
#include <stdlib.h>

double *first, *middle, *last;

static void add(void) {
#pragma acc parallel loop default(present)
  for (int i = 0; i < 16; i++)
    last[i] = first[i] + middle[i];
}

int main(void) {
  first = calloc(16, sizeof *first);
  middle = calloc(16, sizeof *middle);
  last = calloc(16, sizeof *last);
#pragma acc data copy(first[0 : 16], middle[0 : COUNT], last[0 : 16])
  add();
}
