// LLVM 19 translates firstprivate(p), and LLVM 22 does not.
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %check --check-prefix=%if before-llvm22 %{OLD%} %else %{NEW%}
#include <stdint.h>
#include <stdio.h>

int main(void) {
  int storage[4] = {0}, *p = storage;
  uintptr_t seen = 0;
#pragma omp target data map(to : storage)
#pragma omp target firstprivate(p) map(from : seen)
  seen = (uintptr_t)p;
  fprintf(stderr, "%s\n", seen == (uintptr_t)p ? "unchanged" : "translated");
}

// OLD: translated
// OLD-NEXT: no errors or warnings in 1 launch
// NEW: warning: kernel receives a host pointer [not-a-device-pointer]
// NEW-NEXT: p = 0x{{.*}}, firstprivate
// NEW: unchanged
