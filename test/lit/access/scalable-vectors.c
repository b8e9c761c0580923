// SVE's vectors have no fixed size. Code that uses them compiles, keeps its
// results, and hides no stale read beside it.
// REQUIRES: cpu && aarch64 && emulated
// RUN: %rebuild %cc -march=armv9-a -O0 %s -o %t.O0
// RUN: %rebuild %cc -march=armv9-a -O2 %s -o %t.O2
// RUN: %rebuild-gcc -fopenmp -march=armv9-a -O2 %s -o %t.gcc
// RUN: %rebuild %cc -march=armv9-a -O2 %s -DFIXED -o %t.fixed
// RUN: for program in %t.O0 %t.O2 %t.gcc; do $program 2>&1 | %check; done
// RUN: %t.fixed 2>&1 | %clean
#include <arm_sve.h>

enum { N = 256 };
static double field[N], doubled[N];
static volatile double sink;

static void twice(double *into, const double *from) {
  for (int i = 0; i < N; i += (int)svcntd()) {
    const svbool_t some = svwhilelt_b64(i, N);
    svfloat64_t values = *(const svfloat64_t *)(from + i);
    values = svadd_x(some, values, svld1(some, from + i));
    svst1(some, into + i, values);
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    field[i] = i;
  twice(doubled, field);
#pragma omp target data map(to : doubled, field)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      field[i] += doubled[i];
#ifdef FIXED
#pragma omp target update from(field)
    twice(doubled, field);
    if (doubled[5] != 30)
      __builtin_abort();
#endif
    // CHECK: [stale-host-read]
    // CHECK-NEXT: field[5] at @read
    // CHECK: ompxray: 1 warning in 1 launch
    sink = field[5]; // @read
  }
  return 0;
}
