// Two mistakes in a program of several files, of which each alone leaves the
// output wrong. The edits use the names that hold where they go.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s %S/Inputs/{device.cpp,field.h} .
// RUN: printf 'app: routines.o device.o\n\t$(CXX) $^ -o $@\n' > Makefile
// RUN: %fix --build 'make -j2 CXX="%rebuild %cxx -O0 -w"' --run ./app 2>&1 | FileCheck %s
// RUN: ./app 2>&1 | FileCheck %s --check-prefix=AFTER
// RUN: make -q && test "$(ls -A | grep -c ompxray)" = 0
//
// CHECK: fixed: {{.*}}
// CHECK-DAG: write map(to: first[0 : size]) in place of map(alloc: first[0 : size]) at device.cpp:6
// CHECK-DAG: add auto *elements = now.Cells.data(); and #pragma omp target update from(elements[0:now.Cells.size()]) before routines.cpp
// CHECK-DAG: proof: the finding is gone, and the output that changed now agrees with the host alone
// CHECK: 0 findings left, and the run has exit status 0
// AFTER: step 0: 16
// AFTER: step 1: 32
// AFTER: at the end: 32
#include <chrono>
#include <cstdio>
#include <utility>
#ifdef __clang_analyzer__
#include "Inputs/field.h"
#else
#include "field.h"
#endif

double total(const Field &field) {
  double sum = 0;
  for (const double cell : field.Cells)
    sum += cell;
  return sum;
}

int main() {
  const auto start = std::chrono::steady_clock::now();
  Field now(8), next(8);
  upload(now, next);
  for (int t = 0; t < 2; t++) {
    step(now, next);
    std::swap(now, next);
    std::printf("step %d: %g\n", t, total(now));
  }
  download(now, next);
  std::printf("at the end: %g\n", total(now));
  std::printf("%ld ns\n", (std::chrono::steady_clock::now() - start).count());
}
