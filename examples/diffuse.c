// Diffusion along a rod. Its kernels have no data clauses yet; docs/porting.md
// lets ompxray-fix write them.
#include <stdio.h>
#include <stdlib.h>

struct Rod {
  int cells;
  double *conductivity;
};

static void diffuse(const struct Rod *rod, const double *from, double *to) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rod->cells; i++) {
    const double left = from[i ? i - 1 : i];
    const double right = from[i + 1 < rod->cells ? i + 1 : i];
    to[i] = from[i] + rod->conductivity[i] * (left - 2 * from[i] + right);
  }
}

int main(int argc, char **argv) {
  const int n = 4096, reheats = argc > 1 && argv[1][0] == 'r';
  struct Rod rod = {n, malloc(n * sizeof(double))};
  double *heat = calloc(n, sizeof *heat), *next = malloc(n * sizeof *next);
  for (int i = 0; i < n; i++)
    rod.conductivity[i] = i % 2 ? 0.2 : 0.4;
  heat[0] = 100;

  for (int step = 1; step <= 200; step++) {
    diffuse(&rod, heat, next);
    double *old = heat;
    heat = next;
    next = old;
    if (reheats && step == 50) {
      heat[0] = 100;
    }
    if (step % 100 == 0) {
      printf("step %d: %.3f\n", step, heat[4]);
    }
  }

  free(rod.conductivity);
  free(heat);
  free(next);
}
