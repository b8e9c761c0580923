// Pointers that look wrong to a naive check and are not even worth a note.
// RUN: %cxx %s -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: ompxray: no errors or warnings in 5 launches{{$}}
#include "forall.h"
#include <cstdint>
#include <omp.h>

int main(int argc, char **) {
  int *p = new int[40]();
  const int *optional = argc > 9 ? p : nullptr;
  const auto key = reinterpret_cast<std::uintptr_t>(&argc);
#pragma omp target data map(tofrom : p[10 : 20])
  {
    // The base pointer lies below its section.
#pragma omp target
    p[10] += 1;
    forall(4, [=](int i) { p[10 + i] += optional ? *optional : key != 0; });
#pragma omp target data use_device_ptr(p)
#pragma omp target is_device_ptr(p)
    p[10] += 1;
  }

  // An alias comes before the item that maps its target.
  int *alias = p + 10;
#pragma omp target map(tofrom : p[0 : 40])
  alias[0] += p[0] + 1;

  auto *begin = static_cast<int *>(omp_target_alloc(16, 0)), *end = begin + 4;
#pragma omp target is_device_ptr(begin, end)
  for (int *cell = begin; cell != end; cell++)
    *cell = 0;
  omp_target_free(begin, 0);
  return p[10] != 4;
}
