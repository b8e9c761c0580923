// Padding that nothing has set goes through each kind of step, and comes back
// to the host. That is right as long as nothing uses it. With an argument, one
// element of padding is used, and the report names where it came from.
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %t.O0 2>&1 | %clean
// RUN: %t 2>&1 | %clean
// RUN: %status 66 %t.O0 padding 2>&1 | %check
// RUN: %status 66 %t padding 2>&1 | %check
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int N = 64, Set = 48;
static int Last, Wrong;
static volatile int Width = 4;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FILL(array)                                                            \
  _Pragma("omp target") for (int i = 0; i < Set; i++) array[i] = 4
// NOLINTEND(bugprone-macro-parentheses)

template <class Value> static void expect(const Value *all, Value wanted) {
  if (all[Last] != wanted)
    Wrong += std::printf("not %g\n", static_cast<double>(wanted));
}

// CHECK: A kernel computed it from scaled[48], at @scaled
static void arithmetic() {
  double scaled[N], middle[N], out[N];
#pragma omp target data map(alloc : scaled, middle) map(from : out)
  {
    FILL(scaled);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      middle[i] = std::sqrt(std::fabs(scaled[i])) * 3 + 1; // @scaled
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      out[i] = middle[i] / 7;
  }
  expect(out, 1.0);
}

// CHECK: A kernel {{.*}} from masked[48], at @masked
static void masks() {
  unsigned masked[N], out[N], dropped[N];
#pragma omp target data map(alloc : masked) map(from : out, dropped)
  {
    FILL(masked);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      const unsigned both = masked[i] << 8 | Set; // @masked
      out[i] = both & 0xffff;
      dropped[i] = both & 0xff;
    }
  }
  Wrong += std::count(dropped, dropped + N, Set) != N;
  expect(out, 4U << 8 | Set);
}

// CHECK: A kernel {{.*}} from staged[{{[0-9]+}}], at @staged
static void localArray() {
  float staged[N], out[N];
  const int width = Width;
#pragma omp target data map(alloc : staged) map(from : out)
  {
    FILL(staged);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      std::array<float, 8> tile;
      for (int k = 0; k < width; k++)
        tile[k] = staged[i - i % width + k]; // @staged
      out[i] = 2 * tile[(i + 1) % width];
    }
  }
  expect(out, 8.0F);
}

#pragma omp declare target
struct Pair {
  long first, second;
};
[[gnu::noinline]] static Pair withDouble(long value) { return {1, 2 * value}; }
#pragma omp end declare target

// CHECK: A kernel {{.*}} from passed[48], at @passed
static void calls() {
  long passed[N], out[N];
#pragma omp target data map(alloc : passed) map(from : out)
  {
    FILL(passed);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      const Pair both = withDouble(passed[i]); // @passed
      if (both.first)
        out[i] = both.second;
    }
  }
  expect(out, 8L);
}

// CHECK: A kernel {{.*}} from copied[{{[0-9]+}}], at @copied
static void firstprivate() {
  int copied[N], out[N];
#pragma omp target data map(alloc : copied) map(from : out)
  {
    FILL(copied);
#pragma omp target teams distribute
    for (int i = 0; i < N; i++) {
      const int gain = copied[i]; // @copied
#pragma omp parallel for firstprivate(gain)
      for (int k = i; k <= i; k++)
        out[k] = 3 * gain;
    }
  }
  expect(out, 12);
}

#pragma omp declare target
struct Triple {
  double x, y, z;
};
[[gnu::noinline]] static double lengthOf(Triple all) {
  return std::hypot(all.x, all.y);
}
#pragma omp end declare target

// CHECK: A kernel {{.*}} from chosen[48], at @chosen
static void structsAndChoices() {
  double chosen[N], out[N];
#pragma omp target data map(alloc : chosen) map(from : out)
  {
    FILL(chosen);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      const double given = chosen[i]; // @chosen
      out[i] = lengthOf({given > 0 ? given : 0, 0, 1});
    }
  }
  expect(out, 4.0);
}

static double half(double value) { return value / 2; }
static double (*volatile halved)(double) = half;

// CHECK: the host reads fetched[{{[0-9]+}}] at @fetched
// CHECK: Nothing had set this part of fetched
static void onTheHost() {
  double fetched[N];
#pragma omp target data map(from : fetched)
  FILL(fetched);
  std::vector<double> first(N), second(N);
  std::memcpy(first.data(), fetched, sizeof fetched); // @fetched
  for (int i = 0; i < N; i++)
    second[i] = 3 * first[i];
  for (int i = 0; i < N; i++)
    first[i] = halved(second[i]);
  std::memmove(first.data() + 1, first.data(), (N - 1) * sizeof(double));
  expect(first.data() + 1, 6.0);
}

// CHECK: ompxray: 7 errors in 14 launches
int main(int count, char **) {
  Last = count > 1 ? Set : Set - 1;
  arithmetic();
  masks();
  localArray();
  calls();
  firstprivate();
  structsAndChoices();
  onTheHost();
  return count == 1 && Wrong;
}
