// The host's nests of loops run without checks only while the objects that they
// use have nothing to report.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <stdlib.h>

#ifdef FIXED
enum { Updates = 1 };
#else
enum { Updates = 0 };
#endif

enum { N = 4096 };

__attribute__((noinline)) static long gather(const int *from, long first) {
  long sum = 0;
  for (int row = 0; row < 64; row++)
    for (int i = 0; i < 64 - row; i++)
      sum += from[first + (row * 67 + i * i) % N]; // @gather
  return sum;
}

__attribute__((noinline)) static long gatherShifted(const int *from,
                                                    long first) {
  long sum = 0;
  for (int row = 0; row < 64; row++)
    for (int i = 0; i < 64 - row; i++)
      sum += from[first + (row * 61 + i * i) % N]; // @shifted
  return sum;
}

__attribute__((noinline)) long gatherLocal(const int *from) {
  long sum = 0;
  for (int row = 0; row < 64; row++)
    for (int i = 0; i < 64 - row; i++)
      sum += from[(row * 59 + i * i) % N]; // @local
  return sum;
}

__attribute__((noinline)) static void scatter(int *into) {
  for (int row = 0; row < 64; row++)
    for (int i = 0; i < 64 - row; i++)
      into[(row * 67 + i * i) % N] = 9;
}

static void fill(int *out) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    out[i] = 1;
#pragma omp target update from(out[0 : N]) if (Updates)
}

int main(void) {
  int *data = calloc(N, sizeof *data), *other = calloc(N, sizeof *other);
  int first = 0;
#pragma omp target data map(to : data[0 : N])
  {
    // An earlier answer about the object does not outlast the kernel.
    assert(gather(data, 0) == 0);
    fill(data);
    // CHECK: warning: host reads an old value
    // CHECK-NEXT: at @gather
    assert(gather(data, 0) >= 0);

    // A pointer that has been shifted into another object.
    fill(data);
    // CHECK: warning: host reads an old value
    // CHECK-NEXT: at @shifted
    assert(gatherShifted(other + 8, data - (other + 8)) >= 0);

    scatter(data);
#pragma omp target update to(data[0 : N]) if (Updates)
    // CHECK: warning: kernel reads an old value
    // CHECK-NEXT: at @kernel
#pragma omp target map(from : first)
    first = data[0] + 1; // @kernel
  }

  // CHECK: warning: host reads an old value
  // CHECK-NEXT: at @local
  int local[N] = {0};
#pragma omp target data map(to : local)
  {
    fill(local);
    assert(gatherLocal(local) >= 0);
  }
  // CHECK: ompxray: 4 warnings in 4 launches
  assert(first > 0);
  free(data);
  free(other);
}
