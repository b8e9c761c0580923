// A kernel reads what the host has changed since the last copy.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.O0 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FIXED
enum { Updates = 1 };
#else
enum { Updates = 0 };
#endif

double gravity = 1;
#pragma omp declare target(gravity)

int main(int argc, char **argv) {
  const int n = 1000 * argc;
  double *wall = calloc(n, sizeof *wall), sum = 0;
#pragma omp target enter data map(to : wall[0 : n]) // @mapped
  for (int i = 500; i < n; i++)
    wall[i] = i; // @changed
#pragma omp target update to(wall[500 : n - 501 + Updates])
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += wall[i]; // @read
  // CHECK: warning: kernel reads an old value [stale-device-read]
  // CHECK-NEXT: reads wall[999] (8 bytes) at @read in main
  // CHECK: not copied to wall[0:n] (8000 bytes), mapped at @mapped.
  // CHECK-NEXT: The host wrote to that section at @changed.

  // The host resets what a kernel has accumulated.
#pragma omp target
  wall[0] += 1;
  memset(wall, 0, 100 * sizeof *wall);
#pragma omp target update to(wall[0 : 100]) if (Updates)
#pragma omp target
  wall[0] += 1; // @again
  // CHECK: reads wall[0] (8 bytes) at @again in main

  // A library changes it.
  sscanf("2.5", "%lf", &wall[200]);
#pragma omp target update to(wall[200 : 1]) if (Updates)
#pragma omp target map(sum)
  sum += wall[200]; // @parsed
  // CHECK: reads wall[200] (8 bytes) at @parsed in main

  int sizes[2] = {0};
#pragma omp target data map(to : sizes)
  {
    sizes[0] = sizes[1] = 512;
#pragma omp target update to(sizes) if (Updates)
#pragma omp target map(sum)
    sum += sizes[1]; // @pair
  }
  // CHECK: reads sizes[1] (4 bytes) at @pair in main

  gravity = 9.81;
#pragma omp target update to(gravity) if (Updates)
#pragma omp target map(sum)
  sum *= gravity; // @global
  // CHECK: reads gravity (8 bytes) at @global in main
  // CHECK: a declare target global
#pragma omp target exit data map(delete : wall[0 : n])
  free(wall);
  // CHECK: ompxray: 5 warnings in 6 launches
}
