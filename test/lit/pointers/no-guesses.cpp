// A verdict does not change with a type's name, a folder's name or a scalar of
// 0. What is particular to a library is a default suppression.
// RUN: %build mkdir -p %t.d/c++ && cp %s %t.d/c++/fill.cpp
// RUN: %cxx %t.d/c++/fill.cpp -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s
// RUN: %ompxray --default-suppressions=off %t 2>&1 | FileCheck %s --check-prefix=ALL
#include <omp.h>

struct FluxReducer {
  double *out;
};

[[gnu::noinline]] void fill(double *values, int first) {
#pragma omp target teams
  if (first + omp_get_team_num() < 0)
    values[0] = 1;
}

[[gnu::noinline]] void initHeat(double *heat) {
  fill(heat, 0);
  heat[0] = 1;
}
[[gnu::noinline]] void initSalt(double *salt) {
  fill(salt, 0);
  salt[0] = 2;
}

// A test double of the class in Kokkos.
namespace Kokkos::Impl {
struct ParallelScan {
  double *m_result_ptr;
  bool on_device;
  void run() {
#pragma omp target
    if (on_device)
      *m_result_ptr = 1;
  }
};
} // namespace Kokkos::Impl

int main() {
  double heat[1], salt[1];
  initHeat(heat);
  initSalt(salt);
  // CHECK: warning: {{.*}} [unmapped-zero-length-section]
  // CHECK: called from initHeat
  // CHECK: warning: {{.*}} [unmapped-zero-length-section]
  // CHECK: called from initSalt

  FluxReducer flux{heat};
#pragma omp target map(flux)
  flux.out += 0;
  // CHECK: warning: {{.*}} [unmapped-member]
  // CHECK-NEXT: flux.out = 0x
  // CHECK-NOT: nearest mapping

  Kokkos::Impl::ParallelScan{heat, false}.run();
  // CHECK: ompxray: 3 warnings in 4 launches (1 suppressed)
  // ALL: this->m_result_ptr = 0x
  // ALL: ompxray: 4 warnings in 4 launches
}
