// Runs one workload, and prints its nanoseconds for each operation. With no
// argument it lists the timed workloads.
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

template <class Body> void forall(int n, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

double launch() {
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

double closure() {
  constexpr int N = 32;
  std::vector<double> storage(10L * N, 1);
  double *a = storage.data(), *b = a + N, *c = b + N, *d = c + N, *e = d + N,
         *f = e + N, *g = f + N, *h = g + N, *j = h + N, *k = j + N, time = 0;
#pragma omp target data map(to : a[0 : N], b[0 : N], c[0 : N], d[0 : N],       \
                                e[0 : N], f[0 : N], g[0 : N], h[0 : N],        \
                                j[0 : N], k[0 : N])
  time = nanosecondsEach(200, [=] {
    forall(N, [=](int i) {
      a[i] = b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + j[i] + k[i];
    });
  });
  return time;
}

// Ten views, each a device pointer beside a host label.
double views() {
  constexpr int N = 32;
  struct View {
    double *data;
    const char *label;
  } all[10];
  for (View &view : all)
    view = {static_cast<double *>(omp_target_alloc(N * sizeof(double), 0)),
            "label"};
  return nanosecondsEach(200, [&] {
    forall(N, [all](int i) {
      for (const View &view : all)
        view.data[i] = i;
    });
  });
}

double churn() {
  std::vector<double> storage(32);
  double *a = storage.data();
  return nanosecondsEach(1000, [=] {
#pragma omp target enter data map(to : a[0 : 32])
#pragma omp target exit data map(from : a[0 : 32])
  });
}

// Sixteen objects of mixed sizes are live at a time.
double heap() {
  void *volatile objects[16] = {};
  unsigned turn = 0;
  return nanosecondsEach(500000, [&] {
    turn++;
    std::free(objects[turn % 16]);
    objects[turn % 16] = std::malloc(16 + turn * 40 % 512);
  });
}

// Not a time: the peak resident kilobytes after ten million cycles, over those
// after the first hundred thousand, at changing addresses.
double growth() {
  const auto peakAfter = [](int cycles) {
    static double pool[1 << 16];
    for (int i = 0; i < cycles; i++) {
      double *a = pool + i % (1 << 15);
#pragma omp target enter data map(alloc : a[0 : 32])
#pragma omp target exit data map(release : a[0 : 32])
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss);
  };
  const double early = peakAfter(100000);
  return peakAfter(9900000) / early;
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, double (*)()> workloads{{"launch", launch},
                                                      {"closure", closure},
                                                      {"views", views},
                                                      {"churn", churn},
                                                      {"heap", heap}};
  if (argc == 1)
    for (const auto &[name, work] : workloads)
      std::puts(name.c_str());
  else if (std::string(argv[1]) == "growth")
    std::printf("%f\n", growth());
  else
    std::printf("%f\n", workloads.find(argv[1])->second());
}
