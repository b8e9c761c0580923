// Races inside one kernel. The verdict is the same with any number of threads,
// and with or without optimization.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O0 -o %t.plain
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: env OMP_NUM_THREADS=1 %status 66 %t 2>&1 | %check
// RUN: env OMP_NUM_THREADS=4 %status 66 %t 2>&1 | %check
// RUN: %status 66 %t.plain 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// RUN: %ompxray --races=off %t 2>&1 | %clean
#include <omp.h>

#ifdef FIXED
#define IF_FIXED(...) __VA_ARGS__
#define WITH_BUG(...)
#else
#define IF_FIXED(...)
#define WITH_BUG(...) __VA_ARGS__
#endif

enum { N = 256 };
static double field[N], smoothed[N];

// CHECK: ompxray: error: data race between teams [data-race]
// CHECK-NEXT: iteration {{[0-9]+}} updates sum at @sum in missingReduction
// CHECK-NEXT: iteration {{[0-9]+}} updates it at @sum
// CHECK: fix: add reduction(+: sum) to the teams directive
static void missingReduction(void) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(sum)                      \
    IF_FIXED(reduction(+ : sum))
  for (int i = 0; i < N; i++)
    sum += field[i]; // @sum
}

// CHECK: updates counts[{{[0-3]}}] at @count
// CHECK: fix: make the update atomic
static void missingAtomic(void) {
  int counts[4] = {0};
#pragma omp target teams distribute parallel for map(counts)
  for (int i = 0; i < N; i++) {
    IF_FIXED(_Pragma("omp atomic"))
    counts[i % 4]++; // @count
  }
}

// CHECK: iteration {{[0-9]+}} {{writes|updates}} k at @inner
// CHECK: OpenMP has them share it. clang happens to give each a copy
// CHECK: fix: add private(k) to the parallel or loop directive
static void sharedCounter(void) {
  int k = 0;
#pragma omp target teams distribute parallel for IF_FIXED(private(k))
  for (int i = 0; i < N; i++)
    for (k = 0; k < 4; k++) // @inner
      smoothed[i] += k;
}

// CHECK: error: data race between threads
// CHECK-NEXT: writes scratch at @scratch
// CHECK: fix: {{.*}} to the parallel or loop directive; if it is a temporary, add private(scratch)
static void sharedTemporary(void) {
#pragma omp target
  {
    double scratch = 0;
#pragma omp parallel for IF_FIXED(private(scratch))
    for (int i = 0; i < N; i++) {
      scratch = field[i] + i; // @scratch
      smoothed[i] = scratch * scratch;
    }
  }
}

// CHECK: writes field[{{[0-9]+}}] at @stencil
// CHECK: fix: write to a second array
static void inPlace(void) {
#pragma omp target teams distribute parallel for
  for (int i = 1; i < N; i++)
    WITH_BUG(field) IF_FIXED(smoothed)[i] = field[i - 1] + 1; // @stencil
}

// CHECK: writes element {{[0-9]+}} of tile at @fill
// CHECK-NEXT: of another construct reads it at @drain
// CHECK: fix: put a barrier between the two, or remove the nowait
static void droppedBarrier(void) {
#pragma omp target teams distribute
  for (int block = 0; block < 4; block++) {
    double tile[N / 4] = {0};
#pragma omp parallel
    {
#pragma omp for WITH_BUG(nowait)
      for (int i = 0; i < N / 4; i++)
        tile[i] = field[block + i]; // @fill
#pragma omp for
      for (int i = 0; i < N / 4; i++)
        smoothed[block * (N / 4) + i] = tile[N / 4 - 1 - i]; // @drain
    }
  }
}

// CHECK: error: data race between teams
// CHECK-NEXT: writes smoothed[{{[0-9]+}}] at @first
// CHECK: fix: use two kernels in place of one
static void teamsDoNotWait(void) {
#pragma omp target teams
  {
#pragma omp distribute
    for (int i = 0; i < N; i++)
      smoothed[i] = i; // @first
#pragma omp distribute
    for (int i = 0; i < N; i++)
      field[i] = smoothed[WITH_BUG(N - 1 -) i];
  }
}

// CHECK: updates visits at @critical
// CHECK: A lock or a critical region excludes only the threads of one team.
static void criticalAcrossTeams(void) {
  int visits = 0;
#pragma omp target teams distribute parallel for map(visits)                   \
    IF_FIXED(num_teams(1))
  for (int i = 0; i < N; i++)
#pragma omp critical
    visits++; // @critical
}

// CHECK: combines its reduction into total
// CHECK: fix: repeat the reduction clause for total on the teams directive
static void innerReductionOnly(void) {
  double total = 0;
#pragma omp target teams map(total) IF_FIXED(reduction(+ : total))
#pragma omp distribute parallel for reduction(+ : total)
  for (int i = 0; i < N; i++)
    total += field[i];
}

// CHECK: writes block[{{[0-9]+}}] at @block
static void inBlock(void) {
  int *block = omp_target_alloc(N * sizeof *block, omp_get_default_device());
#pragma omp target teams distribute parallel for is_device_ptr(block)
  for (int i = 0; i < N; i++)
    block[WITH_BUG(i / 2) IF_FIXED(i)] = i; // @block
  omp_target_free(block, omp_get_default_device());
}

// Two notes: the same value, and a test before it is stored.
static void flags(void) {
  int found = 0, seen = 0;
#pragma omp target teams distribute parallel for map(found, seen)              \
    IF_FIXED(reduction(| : found, seen))
  for (int i = 0; i < N; i++) {
    found = 1;
    if (!seen)
      seen = 1;
  }
}

// CHECK: ompxray: 9 errors and 1 warning in 11 launches (2 notes, shown with show=note)
int main(void) {
  missingReduction();
  missingAtomic();
  sharedCounter();
  sharedTemporary();
  inPlace();
  droppedBarrier();
  teamsDoNotWait();
  criticalAcrossTeams();
  innerReductionOnly();
  inBlock();
  flags();
}
