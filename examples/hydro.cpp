// A time step in the style of RAJA or Kokkos. One of its arrays is not mapped;
// -DFIXED corrects that.
#include <cstdio>
#include <vector>

template <class Body> void forall(int n, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

static void advance(int n, double *energy, const double *pressure) {
  forall(n, [=](int i) { energy[i] += 0.1 * pressure[i]; });
}

int main() {
  const int n = 64;
  std::vector<double> energies(n, 1.0), pressures(n, 2.0);
  double *energy = energies.data();
  const double *pressure = pressures.data();
#ifdef FIXED
#pragma omp target data map(to : pressure[0 : n])
#endif
#pragma omp target data map(tofrom : energy[0 : n])
  for (int step = 0; step < 240; step++)
    advance(n, energy, pressure);
  std::printf("energy is %g\n", energy[0]);
}
