// Kernels that OpenMP orders, in each way that the race check understands.
// REQUIRES: cpu
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %rebuild %cxx %s -O0 -o %t.plain
// RUN: env OMP_NUM_THREADS=1 %ompxray --races=on --show=note %t 2>&1 | %clean
// RUN: env OMP_NUM_THREADS=5 %ompxray --races=on --show=note %t 2>&1 | %clean
// RUN: %ompxray --races=on --show=note %t.plain 2>&1 | %clean
#include <cassert>
#include <omp.h>

constexpr int N = 512;
static int Data[N], Other[N];

template <class Body> static void forEach(int Count, Body Run) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < Count; I++)
    Run(I);
}

static void neighbours() {
  struct {
    char Tag, Flag;
    short Small;
  } Cells[N] = {}, *All = Cells;
  char Bytes[N] = {}, *Each = Bytes;
#pragma omp target data map(Cells, Bytes)
  {
    forEach(N, [=](int I) { Each[I] = static_cast<char>(Each[I] + I); });
    forEach(N - 1, [=](int I) {
      All[I].Tag = All[I + 1].Flag;
      All[I + 1].Small = 2;
    });
  }
}

static void reductions() {
  int Sum = 0, Largest = 0, Bins[4] = {}, Last = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum, Bins)      \
    reduction(max : Largest) lastprivate(Last)
  for (int I = 0; I < N; I++) {
    Sum += I;
    Bins[I % 4]++;
    Largest = Last = I;
  }
  assert(Sum == N * (N - 1) / 2 && Bins[1] == N / 4);
#pragma omp target teams distribute
  for (int Row = 0; Row < 8; Row++) {
    int OfRow = 0;
#pragma omp parallel for reduction(+ : OfRow)
    for (int I = 0; I < N; I++)
      OfRow += Other[I];
    Data[Row] = OfRow;
  }
}

static void oneTeam() {
  int Count = 0, Shared = 0;
#pragma omp target parallel map(Count, Shared)
  {
#pragma omp single
    Shared = 3;
#pragma omp for schedule(dynamic, 3)
    for (int I = 0; I < N; I++)
      Data[I] = Shared;
#pragma omp masked
    Shared = Data[N - 1];
#pragma omp barrier
#pragma omp critical
    Count += Shared;
#pragma omp barrier
#pragma omp for ordered
    for (int I = 1; I < N; I++) {
#pragma omp ordered
      Data[I] += Data[I - 1];
    }
#pragma omp sections
    {
      Count = 1;
#pragma omp section
      Shared = 2;
    }
    // Equal static loops give each thread the same iterations.
#pragma omp for schedule(static) nowait
    for (int I = 0; I < N; I++)
      Data[I] = I;
#pragma omp for schedule(static)
    for (int I = 0; I < N; I++)
      Other[I] = Data[I];
  }
}

static void locks() {
  int Count = 0;
#pragma omp target map(Count)
  {
    omp_lock_t Lock;
    omp_init_lock(&Lock);
#pragma omp parallel for
    for (int I = 0; I < N; I++) {
      omp_set_lock(&Lock);
      Count++;
      omp_unset_lock(&Lock);
    }
    omp_destroy_lock(&Lock);
  }
  assert(Count == N);
}

static void storageByNumber() {
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(8)
  for (int I = 0; I < N; I++)
    Data[omp_get_team_num() * 8 + omp_get_thread_num()] += I;
#pragma omp target teams num_teams(2) thread_limit(8)
  {
    int Tile[8];
#pragma omp parallel
    {
      const int Own = omp_get_thread_num(), Count = omp_get_num_threads();
      Tile[Own] = Own;
#pragma omp barrier
      Other[omp_get_team_num() * 8 + Own] = Tile[Count - 1 - Own];
    }
  }
}

static void atomics() {
  int Next = 0;
#pragma omp target teams distribute parallel for map(Next)
  for (int I = 0; I < N; I++) {
    int Slot = 0;
#pragma omp atomic capture
    Slot = Next++;
    Data[Slot] = I;
  }
}

static void simdCounter() {
  int J = 0;
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 16; I++) {
#pragma omp simd
    for (J = 0; J < I; J++)
      Data[I * 16 + J] = J;
  }
}

int main() {
  neighbours();
  reductions();
  oneTeam();
  locks();
  storageByNumber();
  atomics();
  simdCounter();
}
