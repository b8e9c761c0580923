// A pointer with no map clause is named before its kernel starts.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status any %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n = 256;
  double *density = calloc(n, sizeof *density);
  fprintf(stderr, "density is %p\n", (void *)density);
#ifdef FIXED
#pragma omp target teams distribute parallel for map(tofrom : density[0 : n])
#else
#pragma omp target teams distribute parallel for // @launch
#endif
  for (int i = 0; i < n; i++)
    density[i] += i;
  return density[n - 1] != n - 1;
}

// CHECK: density is [[HOST:0x[0-9a-f]+]]
// CHECK-NEXT: ompxray: warning: kernel receives a host pointer [unmapped-zero-length-section]
// CHECK-NEXT: density = [[HOST]]{{.*}}, used with no map clause
// CHECK-NEXT: launched on device 0 ({{.+}}) at @launch in main
// CHECK-NEXT: It is {{.*}}host heap memory{{.*}}, and not mapped.
// CHECK-NEXT: The kernel receives the host address
// CHECK-NEXT: fix: add map(tofrom: density[0:n]) here
// CHECK: 1 warning in 1 launch
