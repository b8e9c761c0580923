// The host reads data whose newer value is, or was, only on the device.
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O2 -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.O0 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <numeric>
#include <vector>

#ifdef FIXED
constexpr int Fetched = 1;
#else
constexpr int Fetched = 0;
#endif

static volatile double sink;

int main(int argc, char **) {
  const int n = 1000 * argc;
  std::vector<double> storage(n);
  double *field = storage.data();
#pragma omp target data map(tofrom : field[0 : n]) // @mapped
  {
#pragma omp target teams distribute parallel for // @kernel
    for (int i = 0; i < n; i++)
      field[i] = i + 1;
#pragma omp target update from(field[0 : 600 + 400 * Fetched])
    sink = std::accumulate(field, field + n, 0.0); // @read
    // CHECK: warning: host reads an old value [stale-host-read]
    // CHECK-NEXT: the host reads field[600] at @read in main
    // CHECK-NEXT: A newer value is only on device 0 ({{.*}}), in field[0:n] (8000 bytes), mapped at @mapped.
    // CHECK-NEXT: The kernel launched at @kernel wrote to it.
  }

  struct {
    int steps;
    double residual;
  } solver{};
#ifdef FIXED
#pragma omp target map(tofrom : solver)
#else
#pragma omp target map(to : solver) // @dropped
#endif
  solver.residual = 0.5;
  sink = solver.steps;
  sink = solver.residual + 1; // @lost
  // CHECK: the host reads solver.residual at @lost in main
  // CHECK-NEXT: A newer value was only on device 0
  // CHECK: It was unmapped at @dropped without a copy back.

  double elapsed = 0;
#ifdef FIXED
#pragma omp target data map(to : elapsed)
#else
#pragma omp target data map(elapsed) // @region
#endif
  elapsed = 2.5;      // @timed
  sink = elapsed + 1; // @overwritten
  // CHECK: the host reads elapsed at @overwritten in main
  // CHECK-NEXT: The host wrote to that section at @timed.
  // CHECK-NEXT: The copy at @region replaced its newer value

  std::vector<int> numbers(n);
  int *labels = numbers.data();
#pragma omp target data map(to : labels[0 : n])
  {
#pragma omp target
    labels[7] = 5;
#pragma omp target update from(labels[0 : n]) if (Fetched)
    for (int i = 0; i < n; i++)
      labels[i] = 2 * labels[i] + 1; // @scaled
    // CHECK: the host reads labels[7] at @scaled in main
  }
  sink = labels[argc];
  // CHECK: ompxray: 4 warnings in 3 launches
}
