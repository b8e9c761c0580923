// A kernel leaves its result in a private copy, and later code reads the
// original.
// RUN: %rebuild %cxx %s -O0 %if cpu %{ -DLENGTH=count %} -o %t.O0
// RUN: %rebuild %cxx %s -O2 -o %t.O2
// RUN: %rebuild %cxx %s -O2 -DFIXED -o %t.fixed
// RUN: %t.O0 2>&1 | %check
// RUN: %t.O2 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <array>

#ifdef FIXED
#define PRIVATE(name) shared(name)
#define SUM(name) reduction(+ : name)
#else
#define PRIVATE(name) private(name)
#define SUM(name) firstprivate(name)
#endif

// A GPU has no private arrays of variable length.
#ifndef LENGTH
#define LENGTH N
#endif

constexpr int N = 32;
static volatile double sink;
static double heights[N];

// CHECK: warning: kernel leaves its result in a private copy [lost-private-write]
// CHECK-NEXT: squares is made private at @squares in neverMapped
// CHECK-NEXT: launched at @squares
// CHECK-NEXT: The kernel assigns that copy at @square,
// CHECK-NEXT: The host reads the original, unchanged, at @reads-square
// CHECK: fix: map squares instead of making it private
void neverMapped(int count) {
  double squares[LENGTH];
  for (int i = 0; i < count; i++)
    squares[i] = 0;
#pragma omp target teams distribute parallel for PRIVATE(squares) // @squares
  for (int i = 0; i < count; i++)
    squares[i] = i * i; // @square
  sink = squares[3];    // @reads-square
}

// CHECK: heights is made private at @heights
// CHECK: A kernel reads the original, unchanged, at @reads-height
void mappedEarlier() {
  double top = 0;
#pragma omp target data map(to : heights)
  {
#pragma omp target
#pragma omp teams distribute parallel for PRIVATE(heights) // @heights
    for (int i = 0; i < N; i++)
      heights[i] = i;
#pragma omp target map(top)
    top = heights[N - 1]; // @reads-height
  }
  sink = top;
}

// The values flow elsewhere too, but each iteration has its own element.
// CHECK: flux is made private at @flux
// CHECK: A kernel reads the original, unchanged, at @reads-flux
template <class Real> void mappedLater() {
  std::array<Real, N> flux{}, twice{};
#pragma omp target teams distribute parallel for PRIVATE(flux) // @flux
  for (int i = 0; i < N; i++) {
    const int cell = N - 1 - i;
    flux[cell] = i;
    twice[i] = 2 * flux[cell];
  }
#pragma omp target
  twice[0] += flux[1]; // @reads-flux
  sink = twice[0];
}

// CHECK: counts is made private at @counts
// CHECK: The host reads the original, unchanged, at @reads-count
void copiedBack() {
  int counts[N] = {};
#pragma omp target data map(counts)
  {
#pragma omp target
    counts[0] = 1;
#pragma omp target parallel for PRIVATE(counts) // @counts
    for (int i = 0; i < N; i++)
#pragma omp atomic
      counts[i % 4]++;
  }
  sink = counts[1]; // @reads-count
}

// CHECK: total is made firstprivate at @total
// CHECK: The host reads the original, unchanged, at @passes-total
void scalar() {
  double total = 0, share = 0;
#pragma omp target teams distribute parallel for SUM(total) // @total
  for (int i = 0; i < N; i++)
    total += i;
#pragma omp target map(share) // @passes-total
  share = total / N;
  sink = share;
}

// CHECK: state is made firstprivate at @state
// CHECK: The host reads the original, unchanged, at @reads-peak
void member() {
  struct {
    int limit, peak;
  } state{7, 0};
#ifdef FIXED
#pragma omp target map(state)
#else
#pragma omp target firstprivate(state) // @state
#endif
  for (int i = 0; i < N; i++)
    if (i > state.peak)
      state.peak = i;
  sink = state.limit;
  sink = state.peak; // @reads-peak
}

// CHECK: row is made private at @row
// CHECK: A kernel reads the original, unchanged, at @reads-row
void sameKernel() {
  int last = 0;
#pragma omp target map(last)
  {
    int row[N] = {};
#pragma omp parallel for PRIVATE(row) // @row
    for (int i = 0; i < N; i++)
      row[i] = i;
    last = row[N - 1]; // @reads-row
  }
  sink = last;
}

// CHECK: cells is made private at @cells
// CHECK: The host reads the original, unchanged, at @reads-cell
struct Grid {
  int cells[N] = {};
  void fill() {
#ifdef FIXED
#pragma omp target teams distribute parallel for map(cells)
#else
#pragma omp target teams distribute parallel for private(cells) // @cells
#endif
    for (int i = 0; i < N; i++)
      cells[i] = i;
  }
};

// CHECK: ranks is made private at @ranks
// CHECK: The host reads the original, unchanged, at @reads-rank
void inHostRegion() {
  int ranks[N] = {};
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp target teams distribute parallel for nowait PRIVATE(ranks) // @ranks
  for (int i = 0; i < N; i++)
    ranks[i] = i;
  sink = ranks[2]; // @reads-rank
}

// CHECK: weights is made private at @weights
// CHECK: A kernel reads the original, unchanged, at @copies-weights
void copiedForKernel() {
  double weights[N] = {}, first = 0;
#pragma omp target teams distribute parallel for PRIVATE(weights) // @weights
  for (int i = 0; i < N; i++)
    weights[i] = i;
#pragma omp target firstprivate(weights) map(first) // @copies-weights
  first = weights[1];
  sink = first;
}

// CHECK: ompxray: 10 warnings in
int main() {
  neverMapped(N);
  mappedEarlier();
  mappedLater<float>();
  copiedBack();
  scalar();
  member();
  sameKernel();
  Grid grid;
  grid.fill();
  sink = grid.cells[4]; // @reads-cell
  inHostRegion();
  copiedForKernel();
}
