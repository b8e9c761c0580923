// What --fix leaves alone, with the reason, and the advice that it gives then.
// RUN: %mend %rebuild %cxx | FileCheck %s
// RUN: cmp %s %t.dir/refusals.cpp
#include <cstdlib>

static volatile int Sink;

#define ON_DEVICE _Pragma("omp target")
static void inMacro(int n) {
  int *hidden = new int[n]();
  // CHECK-DAG: hidden {{.*}}: a macro makes the directive or its clause
  // CHECK-DAG: fix: add map(tofrom: hidden[0:64]) to the directive at
  ON_DEVICE
  hidden[0]++;
  delete[] hidden;
}

template <class Value> static void shared(Value *any, int count) {
  // CHECK-DAG: any {{.*}}: other callers share this template
#pragma omp target
  for (int i = 0; i < count; i++)
    any[i]++;
}

static void lengthIsGone(int n) {
  int *changed = new int[n](), *shadowed = new int[n]();
  {
    const int n = 2;
    // CHECK-DAG: shadowed[0:64]) {{.*}} its length in this run (64 ints, allocated at refusals.cpp:[[@LINE-3]])
#pragma omp target
    shadowed[n]++;
  }
  n /= 2;
  // CHECK-DAG: changed {{.*}}: no expression for the array's length is known
#pragma omp target
  changed[n]++;
  delete[] changed;
  delete[] shadowed;
}

static void neverSet(int n) {
  int *raw = new int[n];
  // CHECK-DAG: raw[0] {{.*}}: the host may not have set that data either
#pragma omp target map(from : raw[0 : n])
  raw[0]++;
  Sink = raw[0];
  delete[] raw;
}

static void noReduction(int n) {
  int last = 0;
  // CHECK-DAG: last {{.*}}: several threads may assign it
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    last = last * 2 + i;
  Sink = last;
}

static void fillBoth(int *first, int *second, int n) {
#pragma omp target data map(alloc : first[0 : n])
  {
#pragma omp target
    first[0] = 7;
    second[1] = 2;
    // CHECK-DAG: first[0] {{.*}}: the copy could replace newer values on the other side
    Sink = first[0];
  }
}

struct Stamp {
  ~Stamp() { Cells[1] = Sink; }
  int *Cells;
};

static void hasDestructor(int n) {
  int *stamped = new int[n]();
#pragma omp target data map(to : stamped[0 : n])
  {
#pragma omp target
    stamped[0] = 1;
    {
      const Stamp stamp{stamped};
    }
    // CHECK-DAG: stamped[0] {{.*}}: the copy could replace newer values on the other side
    Sink = stamped[0];
  }
  delete[] stamped;
}

static void hasOtherBuilds(int n) {
  int *tuned = new int[n]();
#pragma omp target data map(to : tuned[0 : n])
  {
#pragma omp target
    tuned[0] = 1;
#ifdef TUNING
    tuned[1] = 2;
#endif
    // CHECK-DAG: tuned[0] {{.*}}: other builds compile other code there
    Sink = tuned[0];
  }
  delete[] tuned;
}

#ifdef TUNING
#define FOLD(into, value) into = (value)
#else
#define FOLD(into, value) into += (value)
#endif

static void hasOtherMacros(int n) {
  int folded = 0;
  // CHECK-DAG: folded {{.*}}: other builds compile other code there
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    FOLD(folded, i);
  Sink = folded;
}

static void cutsToInteger(int n) {
  int scaled = 100;
  // CHECK-DAG: scaled {{.*}}: several threads may assign it
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    scaled *= 1.5;
  Sink = scaled;
}

static void usesScalarThere() {
  int offset = 1, out[1];
  // CHECK-DAG: offset {{.*}}: the host may mean to use its input, or a snapshot
#pragma omp target map(from : out)
  {
    offset += 3;
    out[0] = offset;
  }
  Sink = offset + out[0];
}

static int Width = 64;
static void coarsen() { Width /= 2; }

static void calleeChangesLength() {
  int *fine = new int[Width]();
  coarsen();
  // CHECK-DAG: fine {{.*}}: no expression for the array's length is known
#pragma omp target
  fine[40]++;
  delete[] fine;
}

static void usesCounter(int n) {
  int count = 0, hits[8] = {};
  // CHECK-DAG: count {{.*}}: several threads may assign it
#pragma omp target teams distribute parallel for map(hits)
  for (int i = 0; i < n; i++) {
    const int slot = count++;
    hits[slot] = i;
  }
  Sink = count;
}

static void replay(int *state, int count) {
  for (int i = 0; i < count; i++)
    state[i] = 3 * state[i] + 5;
}

static void keepsInput(int n) {
  int *state = new int[n]();
#pragma omp target map(to : state[0 : n])
  state[0] = 1;
  // CHECK-DAG: state[0] {{.*}}: the host may mean to use its input, or a snapshot
  replay(state, n);
  Sink = state[0];
  delete[] state;
}

static void keepsSnapshot(int n) {
  int *level = new int[n]();
#pragma omp target data map(to : level[0 : n])
  for (int t = 0; t < 3; t++) {
#pragma omp target
    level[1]++;
    if (t == 0) {
#pragma omp target update from(level[0 : n])
    }
  }
  // CHECK-DAG: level[1] {{.*}}: the host may mean to use its input, or a snapshot
  Sink = level[1];
  delete[] level;
}

static void lendsAddress() {
  int scratch[4] = {1, 2, 3, 4}, out[1];
#pragma omp target map(alloc : scratch) map(from : out)
  {
    scratch[0] = 7;
    out[0] = scratch[0];
  }
  // CHECK-DAG: scratch[0] {{.*}}: the host may mean to use its input, or a snapshot
  Sink = scratch[0];
}

static void tooSmall(int n) {
  int *small = new int[n]();
  // CHECK-DAG: small[0:n + 1] {{.*}}: the object may be too small instead
#pragma omp target data map(alloc : small[0 : n + 1])
  {
  }
  delete[] small;
}

struct Holder {
  int &Target;
};

static void reference() {
  static int Far;
  const Holder holder{Far};
  // CHECK-DAG: fix: map holder.Target as well; it is a reference, so it takes no section
#pragma omp target map(to : holder)
  holder.Target++;
}

// CHECK: ompxray: fixed 0 of {{[0-9]+}} findings in 0 files
int main() {
  inMacro(64);
  int *ints = new int[64]();
  auto *floats = new float[64]();
  shared(ints, 64);
  shared(floats, 64);
  lengthIsGone(64);
  neverSet(64);
  noReduction(8);
  fillBoth(ints, ints + 32, 8);
  hasDestructor(64);
  hasOtherBuilds(64);
  hasOtherMacros(8);
  cutsToInteger(8);
  usesScalarThere();
  calleeChangesLength();
  usesCounter(8);
  keepsInput(64);
  keepsSnapshot(64);
  lendsAddress();
  tooSmall(64);
  reference();
  delete[] ints;
  delete[] floats;
}
