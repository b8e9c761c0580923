// Results of unset values, and code that was not rebuilt. Such code may replace
// them unseen, and may be where they are used.
// REQUIRES: cpu
// RUN: %cc %s -DLIBRARY -c -o %t.o
// RUN: %rebuild %cc %s %t.o -o %t
// RUN: %t 2>&1 | %clean
// RUN: %status 66 %t wrong 2>&1 | %check
#include <omp.h>
#include <stdio.h>

enum { N = 64 };
void receive(double *onDevice);
double sumOf(const double *all);

#ifdef LIBRARY
void receive(double *onDevice) { onDevice[0] = 5; }
double sumOf(const double *all) { return all[0] + all[1]; }
#else
static volatile double sink;

int main(int count, char **arguments) {
  (void)arguments;
  const int set = count > 1 ? 0 : N;
  double input[N] = {0}, saved[N], summed[N];
#pragma omp target data map(alloc : input)
  {
#pragma omp target update to(input[0 : set])
    // CHECK: error: host uses uninitialized data from a device
    // CHECK: is handed to a library or a kernel at @saved.
    // CHECK: A kernel computed it from input[0]
#pragma omp target map(from : saved)
    for (int i = 0; i < N; i++)
      saved[i] = (input[i] + input[N - 1 - i]) / 2;
    FILE *file = tmpfile();
    fwrite(saved, sizeof *saved, N, file); // @saved
    fclose(file);
  }

  double other[N] = {0};
#pragma omp target data map(alloc : other)
  {
#pragma omp target update to(other[0 : set])
    // CHECK: warning: host uses uninitialized data from a device
    // CHECK: is handed to a library or a kernel at @summed.
#pragma omp target map(from : summed)
    for (int i = 0; i < N; i++)
      summed[i] = other[i] + 1;
    sink = sumOf(summed); // @summed
  }

  // A ghost cell is scaled with the rest, and then gets its value from
  // elsewhere.
  double field[N], ghost = 0;
#pragma omp target data map(alloc : field)
  {
    double *onDevice = omp_get_mapped_ptr(field, omp_get_default_device());
#pragma omp target
    for (int i = 0; i < N; i++)
      field[i] = 2 * field[i] + 1;
    receive(onDevice);
#pragma omp target map(from : ghost)
    ghost = field[0];
  }
  sink = ghost;
  // CHECK: ompxray: 1 error and 1 warning in 4 launches
}
#endif
