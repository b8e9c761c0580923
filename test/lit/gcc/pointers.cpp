// A pointer with no clause leads to the device's copy of present data, as with
// other compilers. Rebuilt, each model names the access through one that does
// not.
// REQUIRES: cpu
// RUN: %gxx -fopenacc -O2 %s -o %t.plain
// RUN: %rebuild-gxx -fopenacc -O2 %s -o %t.acc
// RUN: %rebuild-gxx -fopenmp -O2 %s -o %t.omp
// RUN: %ompxray %t.plain 2>&1 | grep -v 'not checked: pointers inside' | %clean
// RUN: for model in acc omp; do %t.$model 2>&1 | %clean || exit 1; done
// RUN: for model in acc omp; do { %t.$model forget 2>&1 || true; } | %check || exit 1; done
#include <vector>

namespace {

[[gnu::noinline]] double dot(const double *left, const double *right,
                             int count) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++)
    // CHECK: ompxray: error: kernel reads {{host memory|through a null pointer}}
    // CHECK-NEXT: @read in dot
    // CHECK: right
    sum += left[i] * right[i]; // @read
  return sum;
}

} // namespace

int main(int argc, char **) {
  constexpr int Count = 16;
  std::vector<double> ones(Count), twos(Count, 2);
  double *left = ones.data(), *right = twos.data();
#pragma acc data create(left[0 : Count])
#pragma omp target data map(alloc : left[0 : Count])
#pragma acc data copyin(right[0 : Count]) if (argc == 1)
#pragma omp target data map(to : right[0 : Count]) if (argc == 1)
  {
#pragma acc parallel loop
#pragma omp target teams distribute parallel for
    for (int i = 0; i < Count; i++)
      left[i] = 1;
    argc = dot(left, right, Count) != 2 * Count;
  }
  return argc;
}
