// Edits that only a run can prove.
// RUN: %prove %rebuild %cc | FileCheck %s --implicit-check-not=+#pragma
// RUN: sed '/^#ifdef THREADS/q' %t.dir/candidates.c | grep '^#pragma omp target update from'
// RUN: env PROVE_OPTIONS=--diff %prove %rebuild %cc | FileCheck %s --check-prefix=DIFF
// RUN: cmp %s %t.dir/candidates.c && %status 66 %t.dir/program
// DIFF: --- a/candidates.c
// DIFF: +#pragma omp target data map(tofrom : even[0 : n], odd[0 : n])
// DIFF: would fix:
#include <stdio.h>
#include <stdlib.h>

// Which of the two has the result depends on the number of steps.
static void swaps(int n, int steps) {
  int *even = calloc(n, sizeof *even), *odd = calloc(n, sizeof *odd);
  // CHECK: +#pragma omp target data map(tofrom : even[0 : n], odd[0 : n])
#pragma omp target data map(to : even[0 : n], odd[0 : n])
  for (int t = 0; t < steps; t++) {
#pragma omp target
    odd[0] = even[0] + 1;
    int *other = even;
    even = odd;
    odd = other;
  }
  printf("%d steps\n", even[0]);
  free(even), free(odd);
}

static void tiles(int n, int tile) {
  int *cells = calloc(n, sizeof *cells);
  for (int first = 0; first < n; first += tile) {
    // CHECK: +#pragma omp target map(tofrom : cells[first : tile])
#pragma omp target map(tofrom : cells[first : tile - 1])
    for (int i = first; i < first + tile; i++)
      cells[i] = i;
  }
  printf("the last is %d\n", cells[n - 1]);
  free(cells);
}

// The whole array would replace the kernel's results.
static void sendsOneElement(int *rod, int n) {
#pragma omp target data map(tofrom : rod[0 : n])
  for (int t = 1; t < 4; t++) {
    // CHECK: +#pragma omp target update to(rod[0])
    rod[0] = t;
#ifdef VERBOSE
    puts("step");
#endif
#pragma omp target
    rod[1] += rod[0];
  }
  printf("the rod has %d\n", rod[1]);
}

// The directive stays out of the #ifdef, and in front of its pragma.
static void guarded(int n) {
  int *terms = calloc(n, sizeof *terms), sum = 0;
#pragma omp target data map(to : terms[0 : n])
  {
#pragma omp target
    terms[1] = 4;
    // CHECK: +#pragma omp target update from(terms[0 : n])
#ifdef THREADS
#pragma omp parallel for reduction(+ : sum)
#endif
    for (int i = 0; i < n; i++)
      sum += terms[i];
  }
  printf("their sum is %d\n", sum);
  free(terms);
}

// CHECK: trying edits for 4 findings
// CHECK: made 4 proven edits in 1 file, with 2 builds {{.*}}
// CHECK-NEXT: status 0
int main(void) {
  swaps(8, 3);
  tiles(16, 4);
  int rod[4] = {0};
  sendsOneElement(rod, 4);
  guarded(8);
}
