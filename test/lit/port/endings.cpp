// Exceptions, and code that runs after main.
// RUN: %port %s -- %rebuild %cxx | FileCheck %s
#include <cstdio>
#include <cstdlib>
#include <string>

static double totals[500];

static void printTotals() { std::printf("%g\n", totals[3]); }

static void advance(double *values, int n, bool fails) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    values[i] += 1;
  if (fails)
    throw 1;
}

static int vowelsIn(const char *text, int size) {
  int count = 0;
#pragma omp target map(to : text[0 : size]) map(count)
  for (int i = 0; i < size; i++)
    count += text[i] == 'a';
  return count;
}

int main(int count, char **) {
  std::atexit(printTotals);
  const int n = 500;
  double *values = new double[n]();
  try {
    for (int step = 0; step < 5; step++)
      advance(values, n, count > 1 && step == 2);
  } catch (int) {
    std::printf("stopped at %g\n", values[1]);
    values[2] = 9;
  }
  // CHECK: +#pragma omp target data map(tofrom: totals)
  for (int step = 0; step < 3; step++) {
#pragma omp target
    totals[3] += 1;
  }
  std::printf("%g\n", values[2]);
  delete[] values;

  const std::string word(count > 1 ? 400 : 4, 'a');
  for (int round = 0; round < 2; round++)
    std::printf("%d\n", vowelsIn(word.c_str(), word.size()));
}
// CHECK: word: a class of the library has allocated it
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
