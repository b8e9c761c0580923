// A fix line says no more than the run has shown.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %status 66 %ompxray %t 2>&1 | %check
#include <stdio.h>
#include <stdlib.h>

static double *zeros(int count) {
  double *made = calloc(count, sizeof *made);
#pragma omp target enter data map(to : made[0 : count])
  return made;
}

int main(int count, char **words) {
  (void)words;
  int n = 40 * count;
  double *flat = calloc(n, sizeof *flat), *padded = calloc(n + 2, sizeof *flat);
  double *inner = padded + 1, sum = 0, decayed = 0, running = 0;

  // CHECK: fix: add map(tofrom: flat[0:n]) to the directive at {{.*}}, if n is always its length (in this run, 40 doubles
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    flat[i]++;

  // CHECK: fix: map the object that inner points 8 bytes into (42 doubles
#pragma omp target
  inner[0] = inner[-1];

  // CHECK-DAG: fix: add reduction(+: sum) to the directive
  // CHECK-DAG: fix: add a reduction clause for decayed to the directive
  // CHECK-DAG: fix: add a reduction clause for running to the directive
#pragma omp target teams distribute parallel for map(from : flat[0 : n])
  for (int i = 0; i < n; i++) {
    sum += 0.5 * i;
    decayed = decayed * 0.5 + i;
    running += i;
    flat[i] = running;
  }
  printf("%g %g %g\n", sum, decayed, running);

  // Both are allocated on one line, and read on one line.
  double *density = zeros(n), *energy = zeros(n);
#pragma omp target
  density[1] = energy[1] = 1;
  // CHECK: the host reads density[1]
  // CHECK: the host reads energy[1]
  printf("%g\n", density[1] + energy[1]);
  free(flat);
  free(padded);
}
