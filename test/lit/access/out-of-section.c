// Accesses outside the section that their pointer came from are skipped, also
// where they would land in another buffer.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O3 -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status 66 %t.O0 2>&1 | %check
// RUN: %status 66 %ompxray --access=bounds %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <omp.h>
#include <stdio.h>
#include <string.h>

#ifdef FIXED
static volatile int over = 0;
#else
static volatile int over = 1;
#endif

typedef float Quad __attribute__((vector_size(16), aligned(4)));

int main(void) {
  static double storage[66], mean[64];
  double *temp = storage;
  const int extra = over, n = 64;
#pragma omp target teams distribute parallel for map(                          \
        to : temp[extra : n + 1 - extra]) // @halo
  for (int i = 1; i <= n; i++)
    mean[i - 1] = temp[i - 1] + 1; // @below
  // CHECK: error: kernel reads outside a mapped section [out-of-section]
  // CHECK-NEXT: reads temp[0] (8 bytes) at @below in main
  // CHECK-NEXT: launched on device 0 ({{.*}}) at @halo
  // CHECK-NEXT: It starts 8 bytes before temp[extra:n + 1 - extra] (512 bytes), mapped at @halo.

  struct Cell {
    int hits, misses;
  } cells[4] = {0};
  int other[8] = {0};
#pragma omp target
  {
    const long gap = other - &cells[0].hits;
    (&cells[0].hits)[extra * gap] = 7; // @neighbour
  }
#pragma omp target
  {
#pragma omp atomic
    cells[3 + extra].misses++; // @atomic
  }
  fprintf(stderr, "other[0] is %d\n", other[0]);
  // CHECK-DAG: writes cells[{{-?[0-9]+}}].hits (4 bytes) at @neighbour
  // CHECK-DAG: It lands in other (32 bytes)
  // CHECK-DAG: updates cells[4].misses (4 bytes) at @atomic
  // CHECK: other[0] is 0

  float lanes[8] = {0};
#pragma omp target
  *(Quad *)&lanes[4 + extra] = (Quad){1, 2, 3, 4}; // @vector
  // CHECK: writes lanes[5] (16 bytes) at @vector
  // CHECK: It ends 4 bytes past the end of lanes (32 bytes)

  char *block = omp_target_alloc(100, 0);
#pragma omp target is_device_ptr(block)
  memset(block, 0, 100 + extra); // @fill
  // CHECK: error: kernel writes outside a block [out-of-section]
  // CHECK-NEXT: byte 0 of a block through block (101 bytes) at @fill

  if (extra)
    omp_target_free(block, 0);
#pragma omp target is_device_ptr(block)
  block[3] = 1; // @freed
  // CHECK: error: kernel writes released memory [dangling-device-pointer]
  // CHECK-NEXT: at @freed
  // CHECK: The address came from block = 0x

  int *maybe = extra ? NULL : other;
#pragma omp target map(other)
  maybe[1] = 1; // @null
  // CHECK: error: kernel writes through a null pointer [out-of-section]
  // CHECK-NEXT: at @null
  // CHECK: maybe is null in the kernel
  // CHECK: ompxray: 7 errors in 7 launches
  if (!extra)
    omp_target_free(block, 0);
}
