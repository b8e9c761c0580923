// An access by the standard library is placed at the program's own call,
// whether or not it is inlined, and with line tables alone.
// RUN: %rebuild %cxx %s -O0 -o %t
// RUN: %rebuild %cxx %s -O2 -o %t.optimized
// RUN: %rebuild %cxx %s -O2 -gline-tables-only -o %t.lines
// RUN: %t bug 2>&1 | %check --implicit-check-not=include/c++
// RUN: %t.optimized bug 2>&1 | %check --implicit-check-not=include/c++
// RUN: %t.lines bug 2>&1 | %check --implicit-check-not=include/c++
// RUN: %t 2>&1 | %clean
#include <algorithm>
#include <numeric>
#include <vector>

static volatile double sink;

int main(int count, char **) {
  const bool isFixed = count == 1;
  std::vector<double> grown(8), assigned(8), filled(8), copied(8), summed(8);
  double *a = grown.data(), *b = assigned.data(), *c = filled.data(),
         *d = copied.data(), *e = summed.data(), sum = 0;
  grown.clear();
#pragma omp target data map(to : a[0 : 8], b[0 : 8], c[0 : 8], d[0 : 8],       \
                                e[0 : 8])
  {
    grown.push_back(count);                                  // @pushed
    assigned.assign(7 + isFixed, 2);                         // @assigned
    std::fill(filled.begin(), filled.end(), 3);              // @filled
    std::copy(filled.begin(), filled.end(), copied.begin()); // @copied
#pragma omp target update to(a[0 : 8], b[0 : 8], c[0 : 8],                     \
                                 d[0 : 8]) if (isFixed)
    // CHECK: The host wrote to that section at @pushed.
#pragma omp target map(sum)
    sum += a[0];
    // CHECK: The host wrote to that section at @assigned.
#pragma omp target map(sum)
    sum += b[0];
    // CHECK: The host wrote to that section at @filled.
#pragma omp target map(sum)
    sum += c[0];
    // CHECK: The host wrote to that section at @copied.
#pragma omp target map(sum)
    e[2] = sum + d[0] + 1;
#pragma omp target update from(e[0 : 8]) if (isFixed)
    // CHECK: the host reads {{.*}} at @summed
    sink = std::accumulate(summed.begin(), summed.end(), 0.0); // @summed
  }
}
