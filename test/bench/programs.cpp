// Four small applications, to be timed from start to exit. The second argument
// is the length of their arrays. Each checks its own result.
#include "forall.h"

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace {

bool stream(long n) {
  std::vector<double> storage(3 * n, 1);
  double *a = storage.data(), *b = a + n, *c = b + n, dot = 0;
#pragma omp target data map(a[0 : n], b[0 : n], c[0 : n])
  for (int step = 0; step < 100; step++) {
    forall(n, [=](long i) { c[i] = a[i]; });
    forall(n, [=](long i) { b[i] = 0.5 * c[i]; });
    forall(n, [=](long i) { a[i] = b[i] + 0.5 * c[i]; });
    dot = sumall(n, [=](long i) { return a[i] * b[i]; });
  }
  return dot == 0.5 * static_cast<double>(n);
}

// Heat spreads from one edge, and the host fetches a row after each step.
bool stencil(long n) {
  const long side = std::lround(std::sqrt(n));
  n = side * side;
  std::vector<double> storage(2 * n);
  double *u = storage.data(), *v = u + n;
  u[side / 2] = v[side / 2] = 1;
#pragma omp target data map(to : u[0 : n], v[0 : n])
  for (int step = 0; step < 300; step++) {
#pragma omp target teams distribute parallel for collapse(2)
    for (long j = 1; j < side - 1; j++)
      for (long i = 1; i < side - 1; i++) {
        const long at = j * side + i;
        v[at] = (u[at - 1] + u[at + 1] + u[at - side] + u[at + side]) / 4;
      }
#pragma omp target update from(v[side : side])
    std::swap(u, v);
  }
  return u[side + side / 2] > 0.25;
}

// Each batch of particles is mapped, searches a resident table, and leaves.
bool lookup(long n) {
  const long batch = n / 16;
  std::vector<double> table(n), results(batch);
  for (long i = 0; i < n; i++)
    table[i] = static_cast<double>(i) / static_cast<double>(n);
  double *energies = table.data(), *out = results.data();
#pragma omp target data map(to : energies[0 : n])
  for (long round = 0; round < 50; round++) {
#pragma omp target teams distribute parallel for map(from : out[0 : batch])
    for (long i = 0; i < batch; i++) {
      const std::uint64_t seed = (round * batch + i) * 0x9e3779b97f4a7c15U;
      const double energy = static_cast<double>(seed >> 11) * 0x1p-53;
      long low = 0, high = n;
      while (high - low > 1)
        (energies[(low + high) / 2] > energy ? high : low) = (low + high) / 2;
      out[i] = energy - energies[low];
    }
  }
  return out[1] >= 0 && out[1] * static_cast<double>(n) < 1;
}

// Conjugate gradients, with five lambdas a step.
bool solver(long n) {
  n /= 4;
  std::vector<double> storage(4 * n);
  double *x = storage.data(), *r = x + n, *p = r + n, *q = p + n, error = 0;
#pragma omp target data map(x[0 : n], r[0 : n], p[0 : n], q[0 : n])
  {
    forall(n, [=](long i) { r[i] = p[i] = static_cast<double>(i % 7); });
    error = sumall(n, [=](long i) { return r[i] * r[i]; });
    for (int step = 0; step < 300; step++) {
      forall(n, [=](long i) {
        q[i] = 2.01 * p[i] - (i ? p[i - 1] : 0) - (i + 1 < n ? p[i + 1] : 0);
      });
      const double alpha =
          error / sumall(n, [=](long i) { return p[i] * q[i]; });
      forall(n, [=](long i) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      });
      const double next = sumall(n, [=](long i) { return r[i] * r[i]; });
      forall(n,
             [=, beta = next / error](long i) { p[i] = r[i] + beta * p[i]; });
      error = next;
    }
  }
  return error < 1e-9;
}

bool start(long) {
  int answer = 0;
#pragma omp target map(from : answer)
  answer = 1;
  return answer == 1;
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, bool (*)(long)> programs{{"stream", stream},
                                                       {"stencil", stencil},
                                                       {"lookup", lookup},
                                                       {"solver", solver},
                                                       {"start", start}};
  return argc == 3 && programs.find(argv[1])->second(std::atol(argv[2])) ? 0
                                                                         : 1;
}
