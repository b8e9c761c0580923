// A length is followed through functions that wrap an allocator, and through
// copies of a pointer, but only where no other value can have got there.
// RUN: %status 66 %mend %rebuild %cxx | FileCheck %s --implicit-check-not=+#pragma
#include <cstdlib>

static double *zeros(std::size_t count) {
  auto *made = static_cast<double *>(std::malloc(count * sizeof(double)));
  if (!made)
    return nullptr;
  for (std::size_t i = 0; i < count; i++)
    made[i] = 0;
  return made;
}

static void *orAbort(std::size_t bytes) {
  void *made = std::calloc(1, bytes);
  if (!made)
    std::abort();
  return made;
}

template <class Value> static Value *pairs(std::size_t count) {
  return new Value[2 * count]();
}

static double *padded(std::size_t count) {
  count += 8;
  return new double[count]();
}

int main(int count, char **) {
  const std::size_t Few = 16 * static_cast<std::size_t>(count), Many = 4 * Few;
  double *filled = zeros(Many);
  // CHECK: +#pragma omp target map(tofrom: filled[0:Many])
#pragma omp target
  filled[1]++;

  int *checked;
  checked = static_cast<int *>(orAbort(Few * sizeof(int)));
  // CHECK: +#pragma omp target map(tofrom: checked[0:Few])
#pragma omp target
  checked[1]++;

  auto *both = pairs<float>(Few);
  float *copy = both;
  // CHECK: +#pragma omp target map(tofrom: copy[0:2 * Few])
#pragma omp target
  copy[1]++;

  // The argument is not the length.
  double *longer = padded(Few);
#pragma omp target
  longer[1]++;

  double *either = nullptr;
  if (count == 1)
    either = zeros(Few);
  else
    either = zeros(Many);
#pragma omp target
  either[1]++;

  // CHECK: fixed 3 of 5 findings
  std::free(filled);
  std::free(checked);
  std::free(either);
  delete[] both;
  delete[] longer;
}
