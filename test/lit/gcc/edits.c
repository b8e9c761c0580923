// clang outlines what GCC has compiled, with the flags that ompxray-cc has
// recorded.
// REQUIRES: cpu
// RUN: %mend %bare-gcc -fopenacc '-DCOUNT=(32 + 32)' -DEXACT | FileCheck %s --match-full-lines --check-prefix=EXACT
// EXACT:      +#pragma acc update self(field[0 : n])
// EXACT:      ompxray: no errors or warnings in 1 launch{{.*}}
// RUN: %prove %bare-gcc -fopenacc -DCOUNT=64 | FileCheck %s --match-full-lines --check-prefix=ACC
// ACC:      -#pragma acc enter data copyin(field[0 : n])
// ACC-NEXT: +#pragma acc enter data copyin(field[0 : n], source[0:n])
// ACC:      status 0
// RUN: %prove %bare-gcc -fopenmp -DCOUNT=64 | FileCheck %s --match-full-lines --check-prefix=OMP
// OMP: +#pragma omp target update from(field[0 : n])
// OMP: status 0
#include <stdio.h>
#include <stdlib.h>

#ifdef _OPENACC
#include <openacc.h>
#endif

static void fill(double *field, int n) {
#pragma acc parallel loop gang present(field[0 : n])
  for (int i = 0; i < n; i++)
    field[i] = i;
}

void show(int n) {
  double *field = malloc(n * sizeof *field);
#pragma acc data create(field[0 : n])
  {
    fill(field, n);
    printf("%g\n", field[3]);
  }
  free(field);
}

int add(int n) {
  double *field = calloc(n, sizeof *field), *source = calloc(n, sizeof *source);
  source[3] = 2;
#pragma acc enter data copyin(field[0 : n])
#pragma omp target enter data map(to : field[0 : n], source[0 : n])
#pragma acc parallel loop
#pragma omp target
  for (int i = 0; i < n; i++)
    field[i] += source[i];
  const int wrong = field[3] != 2;
#pragma acc exit data delete (field[0 : n])
#pragma omp target exit data map(release : field[0 : n], source[0 : n])
  free(field);
  free(source);
  return wrong;
}

int main(void) {
#ifdef EXACT
  show(COUNT);
#elif defined(COUNT)
  return add(COUNT);
#endif
}
