// The order of a recursive function's kernels and reads is not known, so its
// data stays as it is.
// RUN: %port %s -- %rebuild %cc | FileCheck %s --implicit-check-not=#pragma
// CHECK: levels: {{.*}} by ways that cannot be followed
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
#include <stdio.h>

static int levels[500];

static void descend(int depth) {
  printf("%d\n", levels[1]);
#pragma omp target
  levels[1] += depth + 1;
  if (depth)
    descend(depth - 1);
}

int main(int count, char **arguments) {
  for (int round = 0; round < count; round++)
    descend(2 * count - 2);
}
