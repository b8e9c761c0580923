// An access is not blamed on a member that only points to the same memory.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check '--implicit-check-not={{>|\.}}pool'
// RUN: %t.fixed 2>&1 | %clean
#include <stdlib.h>

enum { N = 4 };
struct matrix {
  int *pool, **lines;
};
struct window {
  int *pool, *front;
};

int main(void) {
  int *data = calloc((size_t)N * N, sizeof *data), sum = 0;
  struct matrix m = {data, malloc(N * sizeof *m.lines)};
  struct window w = {data, data};
  for (long i = 0; i < N; i++)
    m.lines[i] = data + i * N;
#ifdef FIXED
#pragma omp target map(to : data[0 : N * N]) map(sum)
  sum = data[2 * N + 1];
#else
  // CHECK: The address came from m.lines
#pragma omp target map(to : m) map(sum)
  sum = m.lines[2][1];
  // CHECK: The address came from w.front
#pragma omp target map(to : w) map(sum)
  sum = w.front[1];
  // CHECK: ompxray: 2 errors in 2 launches
#endif
  return sum;
}
