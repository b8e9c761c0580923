// The CPU device's runtime gives each construct its meaning, with and without
// the race check. Each region asks for a thread's number, so it gets fibers.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %t.O0 2>&1 | grep -v "not checked: .*races" | %clean
// RUN: env OMP_NUM_THREADS=1 %t 2>&1 | grep -v "not checked: .*races" | %clean
// RUN: %ompxray --races=off %t 2>&1 | %clean
#include <assert.h>
#include <omp.h>

enum { N = 1000, Sum = N * (N - 1) / 2, Threads = 48 };

#define PRAGMA(Text) _Pragma(#Text)
#define COUNT_WITH(...)                                                        \
  PRAGMA(omp for schedule(__VA_ARGS__))                                        \
  for (long i = N - 1; i >= 0; i--)                                            \
    runs[i] += omp_get_thread_num() >= 0;

static void schedules(void) {
  int runs[N] = {0}, last = 0;
#pragma omp target parallel num_threads(Threads) map(runs, last)
  {
    COUNT_WITH(static)
    COUNT_WITH(static, 7)
    COUNT_WITH(dynamic)
    COUNT_WITH(monotonic : dynamic, 9)
    COUNT_WITH(guided, 2)
    COUNT_WITH(auto)
    COUNT_WITH(runtime)
#pragma omp for lastprivate(last) schedule(dynamic, 3)
    for (unsigned i = 0; i < N; i += 3)
      last = (int)i;
  }
  for (int i = 0; i < N; i++)
    assert(runs[i] == 7);
  assert(last == 999);
}

static void reductions(void) {
  int sum = 0, most = 0, bins[4] = {0};
#pragma omp target teams distribute parallel for num_teams(7)                  \
    dist_schedule(static, 50) reduction(+ : sum, bins) reduction(max : most)
  for (int i = 0; i < N; i++) {
    sum += i;
    bins[i % 4]++;
    most = omp_get_team_num() > most ? omp_get_team_num() : most;
  }
  assert(sum == Sum && most == 6 && bins[3] == N / 4);
}

static void exclusion(void) {
  int inCritical = 0, underLock = 0, order[Threads], next = 0;
#pragma omp target map(inCritical, underLock, order, next)
  {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(Threads)
    {
#pragma omp critical
      inCritical += omp_get_thread_num();
      omp_set_nest_lock(&lock);
      underLock += omp_test_nest_lock(&lock);
      omp_unset_nest_lock(&lock);
      omp_unset_nest_lock(&lock);
#pragma omp for ordered schedule(static, 2)
      for (int i = 0; i < Threads; i++)
#pragma omp ordered
        order[next++] = i;
    }
    omp_destroy_nest_lock(&lock);
  }
  assert(inCritical == Threads * (Threads - 1) / 2 && underLock == 2 * Threads);
  for (int i = 0; i < Threads; i++)
    assert(order[i] == i);
}

static void blocks(void) {
  int singles = 0, sections = 0, masked = 0, copies = 0;
#pragma omp target parallel num_threads(Threads) reduction(+ : copies)         \
    map(singles, sections, masked)
  {
    int value = 0;
#pragma omp single copyprivate(value)
    value = ++singles;
    copies += value;
#pragma omp sections reduction(+ : sections)
    {
      sections += 1;
#pragma omp section
      sections += 10;
    }
#pragma omp masked filter(5)
    masked = omp_get_thread_num();
  }
  assert(singles == 1 && copies == Threads && sections == 11 && masked == 5);
}

static void tasks(void) {
  int sum = 0, chain = 0;
#pragma omp target parallel num_threads(Threads) map(sum, chain)
  if (omp_get_thread_num() == 3) {
#pragma omp taskloop reduction(+ : sum) grainsize(30)
    for (int i = 0; i < N; i++)
      sum += i;
    omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : chain)
    chain = 1;
#pragma omp task depend(inout : chain)
    chain *= 10;
    chain += 1;
    omp_fulfill_event(event);
#pragma omp taskwait
  }
  assert(sum == Sum && chain == 20);
}

// Each waits for one that starts later.
static void spins(void) {
  int turn = Threads - 1, stage = 5;
#pragma omp target parallel num_threads(Threads) map(turn)
  {
    for (int seen = -1; seen != omp_get_thread_num();)
#pragma omp atomic read acquire
      seen = turn;
#pragma omp atomic release
    turn--;
  }
#pragma omp target teams num_teams(6) map(stage)
  {
    while (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) != omp_get_team_num()) {
    }
    __atomic_fetch_sub(&stage, 1, __ATOMIC_RELEASE);
  }
  assert(turn == -1 && stage == -1);
}

static int rotated(int shift) {
  int out[8][Threads];
#pragma omp target teams num_teams(8) thread_limit(Threads) map(from : out)
#pragma omp parallel
  {
    static int tile[Threads];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
    const int self = omp_get_thread_num();
    tile[self] = 100 * omp_get_team_num() + self;
#pragma omp barrier
    out[omp_get_team_num()][self] = tile[(self + shift) % Threads];
  }
  return out[7][Threads - 1];
}

static void concurrentLaunches(void) {
#pragma omp parallel for num_threads(4)
  for (int shift = 1; shift < 20; shift++)
    assert(rotated(shift) == 700 + shift - 1);
}

int main(void) {
  schedules();
  reductions();
  exclusion();
  blocks();
  tasks();
  spins();
  concurrentLaunches();
}
