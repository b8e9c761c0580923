// Steps that leave a part of an unset value set, or that pass it on without a
// plain store. With an argument, the part that is still unset is used.
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O2 -o %t
// RUN: %t.O0 2>&1 | %clean
// RUN: %t 2>&1 | %clean
// RUN: %status 66 %t.O0 wrong 2>&1 | %check
// RUN: %status 66 %t wrong 2>&1 | %check
#include <algorithm>
#include <cmath>
#include <cstdio>

constexpr int N = 64, Set = 48;
static int Last, Mistakes;
static bool IsWrong;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FILL(array)                                                            \
  _Pragma("omp target") for (int i = 0; i < Set; i++) array[i] = 4
// NOLINTEND(bugprone-macro-parentheses)

template <class Value> static void expect(Value found, Value wanted) {
  if (found != wanted)
    Mistakes += std::printf("not %g\n", static_cast<double>(wanted));
}

// CHECK: A kernel computed it from added[48], at @added
static void atomics() {
  int added[N], sums[N] = {};
#pragma omp target data map(alloc : added) map(sums)
  {
    FILL(added);
#pragma omp target teams distribute parallel for
    for (int round = 0; round < 8; round++)
      for (int i = 0; i < N; i++) {
#pragma omp atomic
        sums[i] += added[i]; // @added
      }
  }
  expect(sums[Last], 32);
}

// CHECK: A kernel computed it from packed[48], at @packed
static void lowBytes() {
  unsigned packed[N], out[N];
#pragma omp target data map(alloc : packed) map(from : out)
  {
    FILL(packed);
#pragma omp target teams distribute parallel for
    for (unsigned i = 0; i < N; i++)
      out[i] = (packed[i] << 8 | i) + 1; // @packed
  }
  expect(out[Set] & (IsWrong ? 0xffff : 0xff), Set + 1U);
}

// CHECK: A kernel computed it from factors[48], at @factors
static void maskedTerms() {
  int factors[N], weights[N], out[N];
  for (int i = 0; i < N; i++)
    weights[i] = i <= Last;
#pragma omp target data map(alloc : factors) map(from : out)
  {
    FILL(factors);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      out[i] = factors[i] * weights[i]; // @factors
  }
  expect(out[Set], 0);
}

// CHECK: A kernel {{.*}} from limited[48], at @limited
static void standardChoices() {
  double limited[N], out[N];
  unsigned whole[N];
#pragma omp target data map(alloc : limited) map(from : out, whole)
  {
    FILL(limited);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
      out[i] = std::min(std::max(limited[i], 0.0), 3.0); // @limited
      whole[i] = std::clamp(0U - i, 2U, 9U) + std::min(i - 1, 0);
    }
  }
  expect(whole[0], 1U);
  expect(whole[1], 9U);
  expect(out[Last], 3.0);
}

// A bitmap whose bits are each assigned needs no zeros to start from.
// CHECK: A kernel {{.*}} from raised[0], at @raised
static void bitmaps() {
  unsigned merged[2], chosen[2], raised[2];
  const bool clears = !IsWrong;
#pragma omp target map(from : merged, chosen, raised)
  for (unsigned i = 0; i < N; i++) {
    const unsigned bit = i % 32;
    merged[i / 32] = (merged[i / 32] & ~(1U << bit)) | (i % 2) << bit;
    if (i % 2 == 0)
      chosen[i / 32] |= 1U << bit;
    else
      chosen[i / 32] &= ~(1U << bit);
    if (clears && bit == 0)
      raised[i / 32] = 0;
    if (i % 2)
      raised[i / 32] |= 1U << bit; // @raised
  }
  expect(merged[1], 0xaaaaaaaa);
  expect(chosen[1], 0x55555555U);
  expect(raised[0], 0xaaaaaaaa);
}

// CHECK: A kernel {{.*}} from nibbles[{{[0-9]+}}], at @nibbles
static void assignedByMask() {
  unsigned nibbles[N];
#pragma omp target teams distribute parallel for map(from : nibbles)
  for (unsigned i = 0; i < N; i++)
    nibbles[i] = (nibbles[i] & ~0xfU) | (i & 0xf); // @nibbles
  expect(nibbles[0] & (IsWrong ? 0xff0f : 0xf), 0U);
}

// CHECK: A kernel computed it from rooted[48], at @rooted
static void choiceOfFunctions() {
  double rooted[N], out[N];
#pragma omp target data map(alloc : rooted) map(from : out)
  {
    FILL(rooted);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      out[i] = rooted[i] > 0 ? std::sqrt(rooted[i]) : 0; // @rooted
  }
  expect(out[Last], 2.0);
}

// CHECK: ompxray: 7 errors in 12 launches
int main(int count, char **) {
  IsWrong = count > 1;
  Last = IsWrong ? Set : Set - 1;
  atomics();
  lowBytes();
  maskedTerms();
  standardChoices();
  bitmaps();
  assignedByMask();
  choiceOfFunctions();
  return !IsWrong && Mistakes;
}
