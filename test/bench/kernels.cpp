// Runs one workload that the access checks slow down, and prints its
// nanoseconds for each element or launch. It is built with and without
// ompxray-cc.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace {

long size = 0;

// The first round, in which the checks note what becomes written, is left out.
template <class Work> double nanosecondsEach(long elements, Work work) {
  std::vector<double> times;
  work();
  for (int round = 0; round < 7; round++) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::nano> took =
        std::chrono::steady_clock::now() - start;
    times.push_back(took.count() / static_cast<double>(elements));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

double triad() {
  const long n = size;
  double *a = new double[n], *b = new double[n], *c = new double[n], time = 0;
#pragma omp target data map(alloc : a[0 : n], b[0 : n], c[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (long i = 0; i < n; i++)
      b[i] = c[i] = 1;
    time = nanosecondsEach(n, [=] {
#pragma omp target teams distribute parallel for
      for (long i = 0; i < n; i++)
        a[i] = b[i] + 0.4 * c[i];
    });
  }
  for (const double *array : {a, b, c})
    delete[] array;
  return time;
}

// As a solver's: each short kernel maps a scalar, and the host then writes to
// a mapped array. The time is for each launch.
double reductions() {
  constexpr long N = 1024, Steps = 1000;
  std::vector<double> values(N, 1), history(Steps);
  double *x = values.data(), *sums = history.data(), time = 0;
#pragma omp target data map(to : x[0 : N], sums[0 : Steps])
  time = nanosecondsEach(Steps, [=] {
    for (long step = 0; step < Steps; step++) {
      double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
      for (long i = 0; i < N; i++)
        sum += x[i];
      sums[step] += sum;
    }
  });
  return time;
}

// Each thread makes a few accesses through several pointers, so that finding
// their sections could take longer than its work.
double stencil() {
  constexpr long N = 1024;
  std::vector<double> values(4 * N * N, 1);
  double *u = values.data(), *v = u + N * N, *kx = v + N * N, *ky = kx + N * N,
         time = 0;
#pragma omp target data map(to : u[0 : N * N], v[0 : N * N], kx[0 : N * N],    \
                                ky[0 : N * N])
  time = nanosecondsEach(N * N, [=] {
#pragma omp target teams distribute parallel for
    for (long i = N; i < N * N - N; i++)
      v[i] = kx[i] * u[i - 1] + kx[i + 1] * u[i + 1] + ky[i] * u[i - N] +
             ky[i + N] * u[i + N];
  });
  return time;
}

// A whole array is mapped, written once, fetched and unmapped.
double writeOnce() {
  const long n = size;
  std::vector<double> values(n);
  double *x = values.data();
  return nanosecondsEach(n, [x, n] {
#pragma omp target teams distribute parallel for map(from : x[0 : n])
    for (long i = 0; i < n; i++)
      x[i] = 1;
  });
}

// Each launch writes one new element of a large array.
double oneElement() {
  constexpr long Steps = 1000;
  const long n = size;
  std::vector<double> values(n);
  double *x = values.data(), time = 0;
  long next = 0;
#pragma omp target data map(to : x[0 : n])
  time = nanosecondsEach(Steps, [=, &next] {
    for (long step = 0; step < Steps; step++) {
      const long index = next++ * 101 % n;
#pragma omp target
      x[index] = 1;
    }
  });
  return time;
}

// Each launch maps and unmaps 256 bytes, beside so many other mappings.
double mapAndLaunch(long others) {
  constexpr long N = 32, Steps = 1000;
  std::vector<double> values((others + 1) * N);
  for (long other = 1; other <= others; other++) {
    const double *part = &values[other * N];
#pragma omp target enter data map(to : part[0 : N])
  }
  double *x = values.data();
  const double time = nanosecondsEach(Steps, [x] {
    for (long step = 0; step < Steps; step++) {
#pragma omp target map(x[0 : N])
      x[0] += 1;
    }
  });
  for (long other = 1; other <= others; other++) {
    const double *part = &values[other * N];
#pragma omp target exit data map(release : part[0 : N])
  }
  return time;
}

struct Table {
  const double *energies;
  const int *materials;
  const double *values;
  long length;
};

// A binary search and a few dependent reads, as in a Monte Carlo transport
// code.
double lookUp(const Table &table, long particle) {
  const std::uint64_t seed = (particle + 1) * 0x9e3779b97f4a7c15U;
  const double energy = static_cast<double>(seed >> 11) * 0x1p-53;
  long low = 0, high = table.length - 1;
  while (high - low > 1) {
    const long middle = (low + high) / 2;
    (table.energies[middle] > energy ? high : low) = middle;
  }
  double sum = 0;
  for (int step = 0; step < 8; step++) {
    low = table.materials[low];
    sum += table.values[low] * energy;
  }
  return sum;
}

template <class Use> double withTable(Use use) {
  const long n = size / 16;
  std::vector<double> energies(n), values(n, 1);
  std::vector<int> materials(n);
  for (long i = 0; i < n; i++) {
    energies[i] = static_cast<double>(i) / static_cast<double>(n);
    materials[i] = static_cast<int>((i * 1103515245 + 12345) % n);
  }
  Table table{energies.data(), materials.data(), values.data(), n};
  double time = 0;
#pragma omp target data map(to : table, table.energies[0 : n],                 \
                                table.materials[0 : n], table.values[0 : n])
  time = use(table, n);
  return time;
}

double lookup() {
  return withTable([](Table &table, long n) {
    std::vector<double> results(n);
    double *out = results.data(), time = 0;
#pragma omp target data map(from : out[0 : n])
    time = nanosecondsEach(n, [&table, out, n] {
#pragma omp target teams distribute parallel for
      for (long i = 0; i < n; i++)
        out[i] = lookUp(table, i);
    });
    return time;
  });
}

// The host's own work, on data that is mapped.
double hostLookup() {
  return withTable([](const Table &table, long) {
    constexpr long Count = 1 << 16;
    static volatile double sink;
    return nanosecondsEach(Count, [&] {
      for (long i = 0; i < Count; i++)
        sink = sink + lookUp(table, i);
    });
  });
}

double hostStencil() {
  constexpr long N = 512;
  std::vector<double> now(N * N, 1), next(N * N);
  double *u = now.data(), *v = next.data(), time = 0;
#pragma omp target data map(to : u[0 : N * N], v[0 : N * N])
  time = nanosecondsEach(N * N, [&] {
    for (long j = 1; j < N - 1; j++)
      for (long i = j * N + 1; i < (j + 1) * N - 1; i++)
        v[i] = (u[i - 1] + u[i + 1] + u[i - N] + u[i + N]) / 4;
    std::swap(u, v);
  });
  return time;
}

// The host fills a mapped array column by column, and sends it.
double hostColumns() {
  constexpr long N = 2048;
  std::vector<double> values(N * N);
  double *x = values.data(), time = 0;
#pragma omp target data map(alloc : x[0 : N * N])
  time = nanosecondsEach(N * N, [x] {
    for (long column = 0; column < N; column++)
      for (long row = 0; row < N; row++)
        x[row * N + column] = static_cast<double>(row - column);
#pragma omp target update to(x[0 : N * N])
  });
  return time;
}

double hostSort() {
  constexpr long N = 1 << 18;
  std::vector<std::uint32_t> keys(N);
  std::uint32_t *first = keys.data();
  double time = 0;
#pragma omp target data map(to : first[0 : N])
  time = nanosecondsEach(N, [&] {
    for (long i = 0; i < N; i++)
      keys[i] = static_cast<std::uint32_t>(i) * 2654435761U;
    std::sort(keys.begin(), keys.end());
  });
  return time;
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, double (*)()> workloads{
      {"triad", triad},
      {"stencil", stencil},
      {"lookup", lookup},
      {"write-once", writeOnce},
      {"reductions", reductions},
      {"one-element", oneElement},
      {"map-launch", [] { return mapAndLaunch(0); }},
      {"map-among-many", [] { return mapAndLaunch(20000); }},
      {"host-lookup", hostLookup},
      {"host-stencil", hostStencil},
      {"host-columns", hostColumns},
      {"host-sort", hostSort}};
  if (argc != 3)
    return 2;
  size = std::atol(argv[2]);
  std::printf("%f\n", workloads.find(argv[1])->second());
}
