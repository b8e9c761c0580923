// The C++ API, and its disabled form, which needs no library.
// RUN: %cxx %s -O2 %link-ompxray -o %t
// RUN: %cxx %s -O0 %link-ompxray -o %t.O0
// RUN: %t 2> %t.err | %check && %t.O0 | %check
// RUN: cat %t.err | %check --check-prefix=REPORT
// RUN: env LIBOMPTARGET_INFO=131072 %t 2>&1 > /dev/null | %check --check-prefix=INFO
// RUN: %cxx %s -std=c++14 -O2 -Wall -Wextra -Werror -DOMPXRAY_DISABLE -o %t.disabled
// RUN: %t.disabled | FileCheck %s --check-prefix=DISABLED --implicit-check-not=closure
#include "forall.h"
#include <omp.h>
#include <ompxray.hpp>

struct Span {
  double *base;
  int size;
};

int main(int argc, char **) {
  double *x = new double[4](), *stray = new double[8], step = 0.5 * argc;
  auto *block = static_cast<double *>(omp_target_alloc(32, 0));
  const int shift = -argc;
#pragma omp target data map(tofrom : x[0 : 4]) // @mapped
  {
    const Span view{x, 4};
    auto good = [x, block, step, shift](int i) { // @good
      x[i] = block[i] = step + shift;
    };
    auto bad = [stray, view, &step](int i) { stray[i] = view.base[i] * step; };

    printf("good has %zu findings\n", ompx::validate_captures(good).size());
    // CHECK: good has 0 findings
    for (const ompx::finding &found : ompx::validate_captures(bad)) // @validate
      printf("%s %s on line %u\n", found.kind.c_str(), found.variable.c_str(),
             found.location.line);
    // CHECK-NEXT: unmapped-capture closure.stray on line @validate
    // CHECK-NEXT: unmapped-capture closure.step on line @validate
    // CHECK-NEXT: unmapped-capture closure.view.base on line @validate
    // REPORT: warning: kernel would receive a host pointer
    // REPORT: ompxray: 3 warnings in 1 launch

    ompx::print_captures(good);
    // CHECK-NEXT: closure is the lambda at @good, 32 bytes
    // CHECK-NEXT: ok: closure.x = 0x{{.*}} -> 0x{{.*}} (double *); it is a host address: the start of x[0:4] (32 bytes), mapped at @mapped
    // CHECK-NEXT: note: closure.block = 0x{{.*}} (double *); it is memory of device 0
    // CHECK-NEXT: ok: closure.step = 0.5 (double)
    // CHECK-NEXT: ok: closure.shift = -1 (const int)
    ompx::print_captures(bad);
    // CHECK: warning: closure.view.base = 0x
    // CHECK-NEXT: ok: closure.view.size = 4 (int)
    // CHECK-NEXT: warning: closure.step = 0x{{.*}} (double &); it is host stack memory

    forall(4, good);
    // INFO: body is the lambda at @good, 32 bytes
    // INFO-NEXT: ok: body.x = 0x{{.*}} -> 0x
    // INFO: ok: body.step = 0.5 (double)

    printf("%zu mappings, %zu sections, x is usable: %d\n",
           ompx::mappings().size(), ompx::unmapped_sections().size(),
           ompx::query(x).usable);
    // CHECK: 1 mappings, 1 sections, x is usable: 1
    // DISABLED: 0 mappings, 0 sections, x is usable: 0
  }
  omp_target_free(block, 0);
}
