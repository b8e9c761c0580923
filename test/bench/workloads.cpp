// Runs one workload, and prints its nanoseconds for each operation, or its peak
// resident bytes. Some take a count as the second argument.
#include "forall.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <omp.h>
#include <string>
#include <sys/resource.h>
#include <vector>

namespace {

// The median of several batches, which shrugs off a busy neighbour.
template <class Work> double nanosecondsEach(int batch, Work work) {
  std::vector<double> times;
  for (int round = 0; round < 21; round++) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; i++)
      work();
    const std::chrono::duration<double, std::nano> took =
        std::chrono::steady_clock::now() - start;
    times.push_back(took.count() / batch);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double peakBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void mapMany(long count) {
  static auto &cells = *new std::vector<double>(count);
  for (double &cell : cells) {
    double *one = &cell;
#pragma omp target enter data map(alloc : one[0 : 1])
  }
}

double launch(long mappings) {
  mapMany(mappings);
  constexpr int N = 32;
  std::vector<double> storage(3L * N, 1);
  double *a = storage.data(), *b = a + N, *c = b + N, time = 0;
#pragma omp target data map(to : a[0 : N], b[0 : N], c[0 : N])
  time = nanosecondsEach(500, [=] {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      a[i] = b[i] + c[i];
  });
  return time;
}

double closure(long) {
  constexpr int N = 32;
  std::vector<double> storage(10L * N, 1);
  double *a = storage.data(), *b = a + N, *c = b + N, *d = c + N, *e = d + N,
         *f = e + N, *g = f + N, *h = g + N, *j = h + N, *k = j + N, time = 0;
#pragma omp target data map(to : a[0 : N], b[0 : N], c[0 : N], d[0 : N],       \
                                e[0 : N], f[0 : N], g[0 : N], h[0 : N],        \
                                j[0 : N], k[0 : N])
  time = nanosecondsEach(200, [=] {
    forall(N, [=](long i) {
      a[i] = b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + j[i] + k[i];
    });
  });
  return time;
}

// Ten views, each a device pointer beside a host label.
double views(long) {
  constexpr int N = 32;
  struct View {
    double *data;
    const char *label;
  } all[10];
  for (View &view : all)
    view = {static_cast<double *>(omp_target_alloc(N * sizeof(double), 0)),
            "label"};
  return nanosecondsEach(200, [&] {
    forall(N, [all](long i) {
      for (const View &view : all)
        view.data[i] = 1;
    });
  });
}

// The time of all threads' cycles, over their number.
double churn(long threads) {
  const long cycles = 2000 / threads;
  const auto work = [cycles] {
    std::vector<double> storage(32);
    double *a = storage.data();
    for (long cycle = 0; cycle < cycles; cycle++) {
#pragma omp target enter data map(to : a[0 : 32])
#pragma omp target exit data map(from : a[0 : 32])
    }
  };
  return nanosecondsEach(1,
                         [=] {
#pragma omp parallel num_threads(threads)
                           work();
                         }) /
         static_cast<double>(cycles * threads);
}

// Sixteen objects of mixed sizes are live at a time.
double heap(long) {
  void *volatile objects[16] = {};
  unsigned turn = 0;
  return nanosecondsEach(500000, [&] {
    turn++;
    std::free(objects[turn % 16]);
    objects[turn % 16] = std::malloc(16 + turn * 40 % 512);
  });
}

double peakOfMappings(long count) {
  mapMany(count);
  return peakBytes();
}

// At changing addresses.
double peakOfCycles(long count) {
  static double pool[1 << 16];
  for (long i = 0; i < count; i++) {
    double *a = pool + i % (1 << 15);
#pragma omp target enter data map(alloc : a[0 : 32])
#pragma omp target exit data map(release : a[0 : 32])
  }
  return peakBytes();
}

// A pointer that is not null gets a warning each time.
double peakOfLaunches(long count, double *stray) {
  for (long i = 0; i < count; i++) {
#pragma omp target
    if (i < 0)
      *stray = 1;
  }
  return peakBytes();
}

} // namespace

int main(int argc, char **argv) {
  static double unmapped;
  const std::map<std::string, double (*)(long)> workloads{
      {"launch", launch},
      {"closure", closure},
      {"views", views},
      {"churn", churn},
      {"heap", heap},
      {"mappings", peakOfMappings},
      {"cycles", peakOfCycles},
      {"launches", [](long count) { return peakOfLaunches(count, nullptr); }},
      {"warnings",
       [](long count) { return peakOfLaunches(count, &unmapped); }}};
  if (argc < 2)
    return 2;
  std::printf("%f\n", workloads.find(argv[1])->second(
                          argc > 2 ? std::atol(argv[2]) : 0));
}
