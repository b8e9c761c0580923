// Code that has a version without checks still finds an unset value that comes
// from an earlier iteration, one in a section that was all written, and one in
// a kernel's own array.
// RUN: %rebuild %cc %s -O2 -Xclang -llvm-verify-each -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>

#ifdef FIXED
enum { Gap = -1 };
#else
enum { Gap = 100 };
#endif

enum { N = 1024 };
static int next[N];
static float partly[N], other[N], third[N], whole[N];

#pragma omp declare target
__attribute__((noinline)) float sumOfCopy(const float *from, int count) {
  float copy[N], sum = 0;
  for (int i = 0; i < count; i++)
    copy[i] = from[i] * 2; // @copied
  for (int i = 0; i < count; i++)
    sum += copy[count - 1 - i];
  return sum;
}
#pragma omp end declare target

int main(void) {
  int count = 0;
  for (int i = 0; i < N; i++)
    next[i] = (i + 1) % N;
#pragma omp target data map(to : next)                                         \
    map(alloc : partly, other, third, whole) map(count)
  {
#pragma omp target
    for (int i = 0; i < N; i++) {
      whole[i] = 1;
      if (i != Gap)
        partly[i] = other[i] = third[i] = 1;
    }

    // CHECK: [uninitialized-read]
    // CHECK-NEXT: partly[100] {{.*}}at @sum
#pragma omp target map(count)
    {
      float sum = 0;
      for (int i = 1; i != 0; i = next[i])
        sum += partly[i] * whole[next[i]]; // @sum
      for (int i = 1; i < sum && i < N / 2; i = next[i])
        count++;
    }

    // The first unset value is replaced, and the second is not.
#pragma omp target
    {
      volatile float *into = whole;
      into[5] = into[6] = other[100] + 1;
      into[5] = 2;
    }
    // CHECK: [uninitialized-read]
    // CHECK-NEXT: whole[6] {{.*}}at @second
#pragma omp target map(count)
    {
      if (whole[5] > 1)
        next[1] = 0;
      if (whole[6] > 1) // @second
        next[2] = 0;
    }

    // CHECK: [uninitialized-read]
    // CHECK-NEXT: third[100] {{.*}}at @copied
#pragma omp target map(count)
    for (int i = 0; i < N / 8 && i < sumOfCopy(third, N / 2 + count % 2); i++)
      next[3] = i;
  }
  // CHECK: ompxray: 3 errors in 5 launches
  assert(count < N);
}
