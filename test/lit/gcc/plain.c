// The findings that need no rebuild, in both models, on the CPU device or
// through libgomp's NVIDIA plugin. The argument chooses the mistake.
// RUN: %gcc -fopenacc %s -O0 -o %t.acc
// RUN: %gcc -fopenmp %s -O1 -fno-inline -o %t.omp
// RUN: %gcc -fopenacc %s -O0 -DFIXED -o %t.acc.fixed
// RUN: %gcc -fopenmp %s -O1 -fno-inline -DFIXED -o %t.omp.fixed
// RUN: for case in $(seq 8); do %ompxray --show=note %t.acc $case || true; done 2>&1 | %check --check-prefixes=CHECK,ACC
// RUN: for case in $(seq 8); do %ompxray --show=note %t.omp $case || true; done 2>&1 | %check --check-prefixes=CHECK,OMP
// RUN: for case in $(seq 8); do %ompxray %t.acc.fixed $case 2>&1 | %clean || exit 1; done
// RUN: for case in $(seq 8); do %ompxray %t.omp.fixed $case 2>&1 | grep -v 'lacks their types' | %clean || exit 1; done
#include <stdlib.h>

enum { N = 64 };
#ifdef FIXED
enum { Fixed = 1 };
#else
enum { Fixed = 0 };
#endif

static int works(void) {
  int answer = 0;
#pragma acc serial copy(answer)
#pragma omp target map(tofrom : answer)
  answer = 42;
  return answer == 42;
}

struct Grid {
  int count;
  double *cells;
};

// CHECK: [unmapped-member]
// CHECK-NEXT: grid.cells = 0x
// CHECK: launched on device 0 {{.*}} at {{.*}}plain.c:{{[0-9]+}} in shallow
static void shallow(double *cells) {
  struct Grid grid = {0, cells};
#pragma acc enter data copyin(grid)
#pragma omp target enter data map(to : grid)
  if (Fixed) {
#pragma acc enter data copyin(grid.cells[0 : N])
#pragma omp target enter data map(to : grid.cells[0 : N])
  }
#pragma acc serial present(grid)
#pragma omp target map(alloc : grid)
  for (int i = 0; i < grid.count; i++)
    grid.cells[i] = i;
  if (Fixed) {
#pragma acc exit data delete (grid.cells[0 : N])
#pragma omp target exit data map(release : grid.cells[0 : N])
  }
#pragma acc exit data delete (grid)
#pragma omp target exit data map(release : grid)
}

// CHECK: [host-freed-while-mapped]
// CHECK-NEXT: cells[:]
// ACC: fix: {{.*}}exit data
// OMP: fix: {{.*}}target exit data
static void freedEarly(double *cells) {
#pragma acc enter data copyin(cells[0 : N])
#pragma omp target enter data map(to : cells[0 : N])
  if (Fixed) {
#pragma acc exit data delete (cells[0 : N])
#pragma omp target exit data map(release : cells[0 : N])
  }
  free(cells);
}

// CHECK: [map-overruns-object]
// CHECK-NEXT: cells[:]
static void tooLong(double *cells, int count) {
#pragma acc data create(cells[0 : count])
#pragma omp target data map(alloc : cells[0 : count])
  works();
}

// CHECK: [map-extends-mapping]
// CHECK-NEXT: cells[:]
static void grows(double *cells, int first) {
#pragma acc data copyin(cells[0 : first])
#pragma omp target data map(to : cells[0 : first])
#pragma acc data copyin(cells[0 : N])
#pragma omp target data map(to : cells[0 : N])
  works();
}

// CHECK: [update-unmapped]
// CHECK-NEXT: cells[:]
static void updatesNothing(double *cells) {
#pragma acc data copyin(cells[0 : N]) if (Fixed)
#pragma omp target data map(to : cells[0 : N]) if (Fixed)
  {
#pragma acc update self(cells[0 : N])
#pragma omp target update from(cells[0 : N])
  }
}

// CHECK: [release-unmapped]
// CHECK-NEXT: cells[:]
static void releasesNothing(double *cells) {
#pragma acc enter data copyin(cells[0 : N]) if (Fixed)
#pragma omp target enter data map(to : cells[0 : N]) if (Fixed)
#pragma acc exit data copyout(cells[0 : N])
#pragma omp target exit data map(from : cells[0 : N])
}

// CHECK: [leaked-mapping]
// CHECK-NEXT: cells[:]
static void leaks(double *cells) {
#pragma acc enter data copyin(cells[0 : N])
#pragma omp target enter data map(to : cells[0 : N])
#pragma acc exit data delete (cells[0 : N]) if (Fixed)
#pragma omp target exit data map(release : cells[0 : N]) if (Fixed)
}

// CHECK: [unmapped-zero-length-section]
// ACC-NEXT: cells
static void noClause(double *cells, int count) {
#pragma acc data copy(cells[0 : N]) if (Fixed)
#pragma omp target data map(tofrom : cells[0 : N]) if (Fixed)
#pragma acc serial
#pragma omp target
  for (int i = 0; i < count; i++)
    cells[i] = i;
}

int main(int argc, char **argv) {
  double *cells = calloc(N, sizeof *cells);
  const int chosen = (int)strtol(argv[1], NULL, 10);
  if (!works())
    return 1;
  switch (chosen) {
  case 1:
    shallow(cells);
    break;
  case 2:
    freedEarly(calloc(N, sizeof *cells));
    break;
  case 3:
    tooLong(cells, Fixed ? N : 2 * N);
    break;
  case 4:
    grows(cells, Fixed ? N : N / 2);
    break;
  case 5:
    updatesNothing(cells);
    break;
  case 6:
    releasesNothing(cells);
    break;
  case 7:
    leaks(cells);
    break;
  default:
    noClause(cells, argc - 2);
  }
}
