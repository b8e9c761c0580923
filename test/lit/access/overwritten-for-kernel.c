// A copy replaces a kernel's results with old values, which another kernel
// reads. Benchmarks that reset their input are right to.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#ifdef FIXED
#define ALWAYS
#define WAY from
#else
#define ALWAYS always,
#define WAY to
#endif
enum { N = 64 };
static volatile int sink;
#pragma omp declare target
int table[N];
#pragma omp end declare target

// CHECK: warning: a copy to the device has overwritten a kernel's result [overwritten-result]
// CHECK-NEXT: reads heat[{{[0-9]+}}] (4 bytes) at @doubles
// CHECK: The kernel launched at @warms wrote a newer value
// CHECK-NEXT: The copy at @always replaced that
// CHECK: fix: drop always from that map clause
static void alwaysMap(void) {
  int heat[N] = {0}, source[N] = {1};
#pragma omp target data map(heat) map(to : source)
  {
#pragma omp target // @warms
    for (int i = 0; i < N; i++)
      heat[i] = 5;
#pragma omp target
    for (int i = 0; i < N; i++)
      heat[i] += source[i];
#pragma omp target map(ALWAYS tofrom : heat) // @always
    for (int i = 0; i < N; i++)
      heat[i] *= 2; // @doubles
  }
  sink = heat[3];
}

// CHECK: [overwritten-result]
// CHECK-NEXT: reads table[9] (4 bytes) at @looks-up
// CHECK: The copy at @update replaced that
// CHECK: fix: remove that update
static void updateOfGlobal(void) {
  int found = 0;
#pragma omp target
  table[9] = 4;
#pragma omp target update WAY(table) // @update
#pragma omp target map(found)
  found = table[9]; // @looks-up
  sink = found;
}

static void benchmarks(void) {
  int keys[N] = {0}, input[N] = {0}, sum = 0;
#pragma omp target data map(to : keys)
  for (int repetition = 0; repetition < 3; repetition++) {
#pragma omp target
    keys[1] += 1;
#pragma omp target
    keys[2] += keys[1];
#pragma omp target update to(keys)
  }
  // It times two versions of a kernel.
#pragma omp target data map(to : input)
  {
    for (int repetition = 0; repetition < 2; repetition++) {
#pragma omp target update to(input)
#pragma omp target
      input[1] += 1;
    }
#pragma omp target update to(input)
#pragma omp target
    input[1] -= -1;
  }
#pragma omp target data map(to : keys)
  {
#pragma omp target
    keys[1] += 1;
    // The result is consumed before the reset.
#pragma omp target map(sum)
    sum += keys[1];
#pragma omp target update to(keys)
#pragma omp target
    keys[1] += 2;
    // And here it is fetched.
#pragma omp target update from(keys)
    keys[1] = 0;
#pragma omp target update to(keys)
#pragma omp target map(sum)
    sum += keys[1];
  }
  // A kernel uses its input as scratch space, and has its output elsewhere.
#pragma omp target data map(to : keys, input)
  {
#pragma omp target
    input[0] = keys[1] += 3;
#pragma omp target update from(input)
#pragma omp target update to(keys)
#pragma omp target map(sum)
    sum += keys[1];
  }
  sink = sum;
}

#ifdef FIXED
enum { Sent = 1 };
#else
enum { Sent = N };
#endif

// A copy that brings a new boundary value is no reset, even in a loop. Nor does
// a fetch of one cell excuse it.
// CHECK: reads steps[{{[0-9]+}}] (4 bytes) at @steps
// CHECK: reads cells[{{[0-9]+}}] (4 bytes) at @cells
static void boundaries(void) {
  int steps[N] = {0}, cells[N] = {0}, sum = 0;
#pragma omp target data map(to : steps, cells)
  {
    for (int step = 1; step < 4; step++) {
      steps[0] = step;
#pragma omp target update to(steps[0 : Sent])
#pragma omp target
      for (int i = 1; i < N; i++)
        steps[i] += 1; // @steps
    }
#pragma omp target
    for (int i = 0; i < N; i++)
      cells[i] = i + 1;
#pragma omp target update from(cells[N - 1 : 1])
    cells[0] = cells[N - 1];
#pragma omp target update to(cells[0 : Sent])
#pragma omp target map(sum)
    for (int i = 0; i < N; i++)
      sum += cells[i]; // @cells
  }
  sink = sum;
}

// CHECK: ompxray: 4 warnings in
int main(void) {
  alwaysMap();
  updateOfGlobal();
  benchmarks();
  boundaries();
}
