// A rebuilt kernel gets the teams and threads that it asks for, and else those
// of a GPU. The same values hold on a real one.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %t 2>&1 | %clean
#include <assert.h>
#include <omp.h>

static void asked(void) {
  enum { Teams = 40, Threads = 96 };
  static int seen[Teams * Threads];
#pragma omp target teams num_teams(Teams) thread_limit(Threads) map(seen)
#pragma omp parallel
  seen[omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num()]++;
  for (int i = 0; i < Teams * Threads; i++)
    assert(seen[i] == 1);
}

static void leftOpen(void) {
  int threads = 0, teams = 0;
#pragma omp target parallel map(threads)
  if (omp_get_thread_num() == 0)
    threads = omp_get_num_threads();
#pragma omp target teams distribute map(teams)
  for (int i = 0; i < 500; i++)
    if (i == 0)
      teams = omp_get_num_teams();
  assert(threads == 128 && teams == 500);
}

// Neighbouring iterations go to neighbouring threads.
static void schedule(void) {
  enum { N = 1000, Teams = 4, Threads = 64 };
  int team[N], thread[N];
#pragma omp target teams distribute parallel for num_teams(Teams)              \
    thread_limit(Threads) map(from : team, thread)
  for (int i = 0; i < N; i++) {
    team[i] = omp_get_team_num();
    thread[i] = omp_get_thread_num();
  }
  for (int i = 0; i < N; i++)
    assert(thread[i] == i % Threads && team[i] == i / Threads % Teams);
}

static void treeSum(void) {
  enum { Teams = 16, Threads = 256 };
  int sums[Teams];
#pragma omp target teams num_teams(Teams) thread_limit(Threads) map(from : sums)
  {
    int tile[Threads];
#pragma omp parallel
    {
      const int self = omp_get_thread_num();
      tile[self] = self + omp_get_team_num();
      for (int half = Threads / 2; half; half /= 2) {
#pragma omp barrier
        if (self < half)
          tile[self] += tile[self + half];
      }
      if (self == 0)
        sums[omp_get_team_num()] = tile[0];
    }
  }
  for (int team = 0; team < Teams; team++)
    assert(sums[team] == Threads * (Threads - 1) / 2 + Threads * team);
}

int main(void) {
  asked();
  leftOpen();
  schedule();
  treeSum();
}
