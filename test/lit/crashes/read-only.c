// The copy back into a const table is named, and no pointer is blamed. clang 23
// copies no const data back.
// REQUIRES: before-llvm23
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status any %ompxray %t 2>&1 | FileCheck %s --implicit-check-not=null
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: error: a copy back writes to read-only memory [kernel-fault]
// CHECK-NEXT: weights (16 bytes), mapped at
// CHECK: It has no clause, and so is mapped tofrom.
// CHECK: fix: add map(to: weights)
static const int weights[4] = {1, 3, 3, 1};

int main(int argc, char **argv) {
  int weight = 0;
#ifdef FIXED
#pragma omp target map(from : weight) map(to : weights)
#else
#pragma omp target map(from : weight)
#endif
  weight = weights[argc];
  return weight != 3;
}
