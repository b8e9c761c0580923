// A check that fails is switched off alone, and the summary names it. Here it
// fails because the program's callback throws.
// RUN: %cxx %s %link-ompxray -o %t
// RUN: env OMPXRAY_OPTIONS=show=note,json=%t.json %t 2>&1 | %check
// RUN: %json %t.json | FileCheck %s --check-prefix=JSON
#include "guard.h"
#include <ompxray.h>
#include <stdexcept>

int main() {
  int use = usePointers, storage[8] = {}, *p = storage + 4;
  ompx_set_finding_callback(
      [](const ompx_finding_t *, void *) { throw std::runtime_error("oops"); },
      nullptr);
#pragma omp target update to(storage)
  ompx_set_finding_callback(nullptr, nullptr);
#pragma omp target update from(storage)
#pragma omp target map(p[0 : use]) // @launch
  if (use)
    *p = 1;
}

// CHECK: warning: {{.*}} [update-unmapped]
// CHECK: no longer checking map clauses: ompxray failed: oops
// CHECK-NOT: update-unmapped
// CHECK: note: {{.*}} [unmapped-zero-length-section]
// CHECK: at @launch
// CHECK: not checked: map clauses

// JSON: downgraded_by=null
// JSON: downgraded_by=empty-section
