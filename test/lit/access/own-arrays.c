// A kernel's array that starts with values follows an unset one that is put
// into it later, and forgets one that is replaced.
// RUN: %rebuild %cc %s -O2 -Xclang -llvm-verify-each -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
enum { N = 64, Slots = 16 };
static float partly[N], other[N];
static int order[N];

int main(void) {
  int count = 0;
  for (int i = 0; i < N; i++)
    order[i] = i * 7 % Slots;
#pragma omp target data map(to : order) map(alloc : partly, other)
  {
#pragma omp target
    for (int i = 0; i < N; i++) {
#ifndef FIXED
      if (i == 40)
        continue;
#endif
      partly[i] = 1;
      if (i != 3)
        other[i] = 1;
    }
#pragma omp target map(count)
    {
      float last[Slots] = {0};
      for (int i = 0; i < N && order[i] >= 0; i++)
        last[order[i]] = other[i == 40 ? 0 : i];
      while (count < Slots && last[order[count]] > 0)
        count++;
    }
    // CHECK: [uninitialized-read]
    // CHECK-NEXT: partly[40] {{.*}}at @added
#pragma omp target map(count)
    {
      float sums[Slots] = {0};
      for (int i = 0; i < N && order[i] >= 0; i++)
        sums[order[i]] += partly[i]; // @added
      while (count > 0 && sums[order[count - 1]] != 0)
        count--;
    }
  }
  // CHECK: ompxray: 1 error in 3 launches
  return count;
}
