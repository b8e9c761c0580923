// Races that do not show in what ran together, and correct code that resembles
// them.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O2 -fopenmp-version=51 -o %t
// RUN: %rebuild %cc %s -O0 -fopenmp-version=51 -o %t.O0
// RUN: %rebuild %cc %s -O2 -fopenmp-version=51 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status 66 %t.O0 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <omp.h>
#include <stdlib.h>

#ifdef FIXED
#define EITHER(Bug, Fix) Fix
#else
#define EITHER(Bug, Fix) Bug
#endif

enum { N = 64 };
static int values[N + 1], results[N];

// CHECK: updates stock at @stock in manyLocks
// CHECK: The two hold different locks
static void manyLocks(void) {
  int stock = 0;
#pragma omp target map(stock)
  {
    omp_lock_t locks[N];
    for (int i = 0; i < N; i++)
      omp_init_lock(&locks[i]);
#pragma omp parallel for
    for (int i = 0; i < 2; i++) {
      omp_set_lock(&locks[EITHER(31L * i, 0)]);
      stock += i + 1; // @stock
      omp_unset_lock(&locks[EITHER(31L * i, 0)]);
    }
  }
}

// CHECK: error: data race between simd lanes
// CHECK-NEXT: at @lanes in lanes
static void lanes(void) {
#pragma omp target simd EITHER(, safelen(4)) map(values)
  for (int i = 4; i < N; i++)
    values[i] = values[i - 4] + 1; // @lanes
}

// CHECK: writes element {{[0-9]+}} of tile at @tile in teamTile
// CHECK: fix: {{.*}}barrier
static void teamTile(void) {
#pragma omp target teams num_teams(2) thread_limit(N / 2) map(results)
#pragma omp parallel
  {
    static int tile[N / 2];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
    const int self = omp_get_thread_num();
    tile[self] = self; // @tile
    EITHER(, _Pragma("omp barrier"))
    results[omp_get_team_num() * N / 2 + self] = tile[N / 2 - 1 - self];
  }
}

// A loop with no schedule need not be shared out like a static one.
// CHECK: at @unequal in schedules
static void schedules(void) {
#pragma omp target parallel map(values, results)
  {
#pragma omp for nowait EITHER(, schedule(static))
    for (int i = 0; i < N; i++)
      values[i] = i; // @unequal
#pragma omp for schedule(static)
    for (int i = 0; i < N; i++)
      results[i] = values[i];
  }
}

// CHECK: queue[0].used at @used in append
// CHECK: fix: read and update queue[0].used in one step, with atomic capture
static void append(void) {
  struct {
    int used, items[N];
  } storage = {0}, *queue = &storage;
#pragma omp target teams distribute parallel for map(queue[0 : 1])
  for (int i = 0; i < N; i++) {
    int slot;
    EITHER(, _Pragma("omp atomic capture"))
    slot = queue->used++; // @used
    queue->items[slot] = i;
  }
}

// CHECK: warning: data race between threads
// CHECK-NEXT: offset at @offset in oneIterationEach
static void oneIterationEach(void) {
  int offset = 0;
#pragma omp target teams distribute parallel for num_teams(2) map(results)     \
    EITHER(, firstprivate(offset))
  for (int row = 0; row < 2; row++) {
    offset += row + 1; // @offset
    results[row] = offset;
  }
}

// CHECK: an element of work at @copy in kernelsOwnMemory
// CHECK: error: data race between threads
// CHECK-NEXT: updates total at @heap in kernelsOwnMemory
// CHECK: fix: make the update atomic
// CHECK: updates calls at @static in kernelsOwnMemory
static void kernelsOwnMemory(void) {
  int work[N] = {0};
#pragma omp target firstprivate(work) map(results)
#pragma omp teams distribute
  for (int i = 0; i < N; i++) {
    work[EITHER(0, i)] = i; // @copy
    results[i] = work[values[N] + EITHER(0, i)];
  }
#pragma omp target map(results)
  {
    int *total = calloc(1, sizeof *total);
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
      EITHER(, _Pragma("omp atomic"))
      *total += i; // @heap
    }
    results[0] = *total;
    free(total);
  }
#pragma omp target parallel for map(results)
  for (int i = 0; i < N; i++) {
    EITHER(static, ) int calls = 0;
    calls += i; // @static
    results[i] = calls;
  }
}

// CHECK: updates next at @cursor in cursor
// CHECK: [out-of-section]
// CHECK-NEXT: writes results[64] (4 bytes) at @cursor
static void cursor(void) {
#pragma omp target map(results)
  {
    int *next = results;
#pragma omp parallel for EITHER(, num_threads(1))
    for (int i = 0; i < EITHER(2 * N, N); i++)
      *next++ = i; // @cursor
  }
}

static void correct(void) {
  int scratch = 0, count = 0;
#pragma omp target teams distribute parallel for default(private)              \
    shared(results) map(results)
  for (int i = 0; i < N; i++) {
    scratch = 2 * i;
    results[i] = scratch;
  }
#pragma omp target parallel for thread_limit(1) map(count)
  for (int i = 0; i < N; i++)
    count += i;
#pragma omp target simd map(values)
  for (int i = 1; i < N; i++) {
#pragma omp ordered simd
    values[i] += values[i - 1] % 2;
  }
#pragma omp target teams distribute parallel for map(results)
  for (int i = 0; i < N; i++) {
    int *own = malloc(sizeof *own);
    *own = i;
    results[i] = *own;
    free(own);
  }
}

// CHECK: ompxray: 10 errors and 1 warning in 14 launches
int main(void) {
  manyLocks();
  lanes();
  teamTile();
  schedules();
  append();
  oneIterationEach();
  kernelsOwnMemory();
  cursor();
  correct();
}
