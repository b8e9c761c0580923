// Correct programs that a coarser checker would blame.
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -O3 -o %t
// RUN: %t.O0 2>&1 | %clean
// RUN: %t 2>&1 | %clean
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <omp.h>
#include <unistd.h>
#include <vector>

static void require(bool holds) {
  if (!holds)
    std::abort();
}

// The halo travels through a pipe, as it would through MPI.
static void haloExchange() {
  constexpr int N = 1001;
  std::vector<float> now(N + 2, 1), next(N + 2);
  float *u = now.data(), *v = next.data();
  int ends[2];
  require(pipe(ends) == 0);
#pragma omp target data map(u[0 : N + 2]) map(alloc : v[1 : N])
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 1; i <= N; i++)
      v[i] = u[i - 1] + u[i + 1];
#pragma omp target teams distribute parallel for
    for (int i = 0; i <= N + 1; i++)
      u[i] = i == 0 || i > N ? -1 : v[i];
#pragma omp target update from(u[1 : 1])
#pragma omp target update from(u[N : 1])
    require(write(ends[1], &u[N], 4) == 4 && read(ends[0], &u[0], 4) == 4);
    u[N + 1] = u[1];
    require(u[0] == u[N]);
#pragma omp target update to(u[0 : 1])
#pragma omp target update to(u[N + 1 : 1])
  }
  require(u[N / 2] == 8);
}

struct Particle {
  double mass;
  char kind;
  unsigned alive : 1, spare : 3;
  int unused;
};

// Padding, bit-fields and members that stay unset are copied about.
static void partlySetStructs() {
  Particle made[32], kept[32];
#pragma omp target teams distribute parallel for map(alloc : made)             \
    map(from : kept)
  for (int i = 0; i < 32; i++) {
    made[i].mass = i;
    made[i].alive = 1;
    kept[i] = made[i];
  }
  const Particle last = kept[31];
  require(last.mass == 31 && kept[3].alive);
}

#pragma omp declare target
[[gnu::noinline]] static int lastBefore(const int *end) { return end[-1]; }
[[gnu::noinline]] static int firstOf(const int *fromOne) { return fromOne[1]; }
#pragma omp end declare target

// A GPU's allocator puts buffers of this size side by side.
static void pointersAtEdges() {
  int left[128], right[128], sum = 0;
  std::fill_n(left, 128, 1);
  std::fill_n(right, 128, 2);
  int *shifted = left - 64;
#pragma omp target data map(to : left, right)
  {
#pragma omp target map(sum)
    sum = lastBefore(left + 128) + lastBefore(right + 128) +
          firstOf(right - omp_get_num_threads()) +
          firstOf(left - omp_get_num_threads());
#pragma omp target map(sum) map(to : shifted[64 : 128])
    sum += shifted[64] + shifted[191];
  }
  require(sum == 8);
}

// The host changes bytes next to those that the kernel reads, and rewrites
// others with the value that they have.
static void unrelatedHostWrites() {
  struct {
    bool verbose, damped;
    double *data, scale;
  } settings{false, true, nullptr, 2};
  double data[1] = {3};
  settings.data = data;
#pragma omp target data map(to : settings, settings.data[0 : 1])
  {
    settings.verbose = true;
    *static_cast<volatile double *>(&settings.scale) = 2;
    *static_cast<double *volatile *>(&settings.data) = data;
    double result = 0;
#pragma omp target map(from : result)
    result = settings.damped ? settings.scale * settings.data[0] : 0;
    require(result == 6);
  }
}

// Memory in which a kernel's results were dropped is put to other uses.
static void scratchIsReused() {
  for (int round = 0; round < 3; round++) {
    auto *scratch = static_cast<char *>(std::calloc(256, 1));
    require(scratch[40] == 0);
#pragma omp target map(to : scratch[0 : 256])
    std::memset(scratch, 1, 256);
    if (round == 1) {
      std::snprintf(scratch, 256, "%064d", 7);
      require(scratch[63] == '7');
    }
    std::free(scratch);
  }
}

static void memoryOfTheKernel() {
  int *kept = nullptr, sum = 0;
#pragma omp target map(from : kept)
  {
    kept = static_cast<int *>(std::malloc(64 * sizeof(int)));
    std::fill_n(kept, 64, 1);
  }
#pragma omp target parallel is_device_ptr(kept) reduction(+ : sum)
#pragma omp for
  for (int i = 0; i < 64; i++)
    sum += kept[i];
#pragma omp target is_device_ptr(kept)
  std::free(kept);
  require(sum == 64);
}

int main() {
  haloExchange();
  partlySetStructs();
  pointersAtEdges();
  unrelatedHostWrites();
  scratchIsReused();
  memoryOfTheKernel();
}
