// Runs one workload, and prints its nanoseconds for each operation.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>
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

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, double (*)()> workloads{{"launch", launch}};
  if (argc == 1)
    for (const auto &[name, work] : workloads)
      std::puts(name.c_str());
  else
    std::printf("%f\n", workloads.find(argv[1])->second());
}
