// Results that go wrong between the two copies, and are noticed only later.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#ifdef FIXED
#define WAY from
#define KIND tofrom
#else
#define WAY to
#define KIND to
#endif
enum { N = 64 };
static int level[N], stage[N], rod[N], keys[N], field[N], inbox[2], half[N];
static volatile int sink;

int main(void) {
  int total = 0;
  // CHECK: warning: a copy to the device has overwritten a kernel's result [overwritten-result]
  // CHECK-NEXT: the host reads level[5] at @level
  // CHECK: The copy at @update replaced that
#pragma omp target data map(level)
  {
#pragma omp target
    level[5] += 2;
#pragma omp target update WAY(level) // @update
  }
  sink = level[5]; // @level

  // CHECK: warning: kernel reads an old value [stale-device-read]
  // CHECK-NEXT: reads stage[9]
  // CHECK: That was unmapped at @dropped without a copy back
#pragma omp target map(KIND : stage) // @dropped
  stage[9] = 2;
#pragma omp target map(to : stage) map(total)
  total += stage[9];

  // CHECK: the host reads rod[0] at @rod
  // CHECK: replaced its newer value
#pragma omp target data map(rod)
  {
#pragma omp target
    rod[1] = 1;
    rod[0] = 100;
#ifdef FIXED
#pragma omp target update to(rod[0 : 1])
#endif
  }
  sink = rod[0]; // @rod

  // A benchmark starts each repetition from its input, in either way.
  for (int repetition = 0; repetition < 3; repetition++) {
#pragma omp target map(to : keys) map(total)
    total += ++keys[3];
  }
  keys[3] = 0;
#pragma omp target data map(from : keys)
  for (int repetition = 0; repetition < 3; repetition++) {
#pragma omp target update to(keys)
#pragma omp target
    keys[3] += 1;
  }
  sink = keys[3];

  // CHECK: error: kernel uses uninitialized data [uninitialized-read]
  // CHECK-NEXT: reads field[1]
  // CHECK: A kernel brought it there from inbox[1], at @unpacked
  // CHECK: fix: add target update to(inbox) before the kernel at
#pragma omp target data map(field) map(alloc : inbox)
  {
    inbox[1] = 3;
#ifdef FIXED
#pragma omp target update to(inbox)
#endif
#pragma omp target
    field[1] = inbox[1]; // @unpacked
#pragma omp target map(total)
    for (int i = 0; i < field[1]; i++)
      total += field[i];
  }

  // CHECK: error: kernel uses uninitialized data [uninitialized-read]
  // CHECK-NEXT: reads half[40]
  // CHECK: The host's copy had it from device 0 {{.*}}, by the copy at @half
#ifdef FIXED
#pragma omp target map(half)
#else
#pragma omp target map(from : half) // @half
#endif
  half[0] = 1;
#pragma omp target map(to : half) map(total)
  for (int i = 0; i < half[40]; i++)
    total += half[i];
  sink = total;
  // CHECK: ompxray: 2 errors and 3 warnings in
  return 0;
}
