// A private copy that is scratch space is no mistake, although the host goes on
// with its own value. A forgotten reduction under the same clauses is one.
// RUN: %rebuild %cxx %s -fopenmp-version=51 -O0 -o %t
// RUN: %rebuild %cxx %s -fopenmp-version=51 -O2 -DFIXED -o %t.fixed
// RUN: %ompxray --races=off %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
#ifdef FIXED
#define SUM(clause, name) LOOP(reduction(+ : name))
#else
#define SUM(clause, name) LOOP(clause)
#endif

constexpr int N = 32;
static volatile double sink;

void scratchScalars(double (&out)[N]) {
  double first = 1, second = 2, third = 3, fourth = 4;
  LOOP(default(private) shared(out) map(out))
  for (int i = 0; i < N; i++) {
    first = i;
    out[i] = first;
  }
  LOOP(default(firstprivate) shared(out) map(out))
  for (int i = 0; i < N; i++) {
    second += i;
    out[i] = second;
  }
#pragma omp target defaultmap(firstprivate : scalar)
  {
    third *= 2;
    out[0] = third;
  }
#pragma omp target
#pragma omp teams distribute parallel for firstprivate(fourth)
  for (int i = 0; i < N; i++) {
    fourth = i;
    out[i] = fourth;
  }
  sink = first + second + third + fourth;
}

void scratchArrays(double (&out)[N]) {
  double stencil[3] = {}, tile[N] = {}, point[N] = {}, refilled[N] = {};
  int j = 0;
  LOOP(private(stencil, j))
  for (int i = 0; i < N; i++) {
    for (j = 0; j < 3; j++)
      stencil[j] = i + j;
    out[i] = stencil[0] + stencil[2];
  }
  // The threads of a team share its copy.
#pragma omp target teams distribute private(tile)
  for (int block = 0; block < N; block++) {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      tile[i] = block + i;
    out[block] = tile[3];
  }
  // A finite difference varies its input.
  LOOP(firstprivate(point))
  for (int i = 0; i < N; i++) {
    point[i] += 1;
    for (int k = 0; k < N; k++)
      out[i] += point[k];
    point[i] -= 1;
  }
  sink = stencil[1] + tile[3] + point[2] + j;

  // What is lost here is never missed.
#pragma omp target data map(refilled)
  {
    LOOP(private(refilled))
    for (int i = 0; i < N; i++)
      refilled[i] = i;
#pragma omp target
    for (int i = 0; i < N; i++)
      refilled[i] = 1;
#pragma omp target
    out[0] = refilled[2];
  }
  sink = refilled[2];
}

// The code around each of these kernels has no address for the original.
void outOfReach() {
  double work[N] = {};
  [&] {
    LOOP(private(work))
    for (int i = 0; i < N; i++)
      work[i] = i;
  }();
#pragma omp task private(work)
  LOOP(private(work))
  for (int i = 0; i < N; i++)
    work[i] = i;
}

// CHECK: [lost-firstprivate-write]
// CHECK-NEXT: first is assigned at @first
// CHECK: [lost-firstprivate-write]
// CHECK-NEXT: second is assigned at @second
// CHECK: [lost-firstprivate-write]
// CHECK-NEXT: third is assigned at @third
// CHECK: ompxray: 3 warnings in
void forgottenReductions() {
  double first = 0, second = 0, third = 0;
  SUM(default(private), first)
  for (int i = 0; i < N; i++)
    first += i; // @first
  sink = first;
  SUM(default(firstprivate), second)
  for (int i = 0; i < N; i++)
    second = second + i; // @second
  sink = second;
  SUM(defaultmap(firstprivate), third)
  for (int i = 0; i < N; i++)
    if (i > third)
      third = i; // @third
  sink = third;
}

int main() {
  double out[N] = {};
  scratchScalars(out);
  scratchArrays(out);
  outOfReach();
  forgottenReductions();
}
