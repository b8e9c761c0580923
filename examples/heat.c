// Heat spreads along a rod whose ends are held at 0 degrees. The program has
// three mapping mistakes, which docs/tutorial.md finds and fixes.
#include <stdio.h>
#include <stdlib.h>

static void step(int n, double *temp, double *next, const double *source) {
#pragma omp target teams distribute parallel for
  for (int i = 1; i < n - 1; i++)
    next[i] = (temp[i - 1] + 2 * temp[i] + temp[i + 1]) / 4 + source[i];
#pragma omp target teams distribute parallel for
  for (int i = 1; i < n - 1; i++)
    temp[i] = next[i];
}

int main(void) {
  const int n = 64;
  double *temp = calloc(n, sizeof *temp);
  double *next = calloc(n, sizeof *next);
  double *source = calloc(n, sizeof *source);
  if (!temp || !next || !source)
    abort();
  source[n / 2] = 10;

#pragma omp target data map(to : temp[0 : n]) map(alloc : next[1 : n])
  for (int t = 0; t < 50; t++)
    step(n, temp, next, source);
  printf("the middle is at %.1f degrees\n", temp[n / 2]);

  free(source);
  free(next);
  free(temp);
  return 0;
}
