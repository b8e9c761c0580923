// Captures by value, by reference and of this.
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "forall.h"
#include "guard.h"

struct Mesh {
  double spacing = 0.5;
  void fill(double *x, int use) const {
#ifdef FIXED
      forall(4, [x, use, *this](int i) {
#else
      forall(4, [x, use, this](int i) {
#endif
        if (use)
          x[i] += spacing;
      });
}
}
;

int main() {
  const int use = usePointers;
  double *x = new double[4](), *weights = new double[4]{1, 1, 1, 1};
  double timestep = 2;
#ifdef FIXED
#pragma omp target data map(to : weights[0 : 4], timestep)
#endif
#pragma omp target data map(tofrom : x[0 : 4])
  {
    forall(4, [x, use, weights, &timestep](int i) {
      if (use)
        x[i] = weights[i] * timestep;
    });
    Mesh().fill(x, use);
  }
  return x[3] != 2.5 * use;
}

// CHECK: warning: kernel receives a host pointer [unmapped-capture]
// CHECK-DAG: body.weights = 0x{{.*}} (double *), captured by value in the lambda at
// CHECK-DAG: fix: map all that weights points to (4 doubles) around the launch
// CHECK-DAG: body.timestep at 0x{{.*}}, captured by reference
// CHECK-DAG: It is host stack memory
// CHECK-DAG: fix: capture timestep by value
// CHECK: body.this = 0x
// CHECK: fix: capture *this
// CHECK: ompxray: 3 warnings in 2 launches
