// The checks compile for both kinds of GPU. Nothing here runs on one.
// REQUIRES: cpu
// RUN: %rebuild %clang -O2 -fopenmp --offload-arch=gfx90a -nogpulib -nogpuinc --offload-device-only -S %s -o - | FileCheck %s
// RUN: %rebuild %clang -O2 -fopenmp --offload-arch=sm_80 -nogpulib -nogpuinc --offload-device-only -S %s -o - | FileCheck %s
// CHECK-DAG: __ompxray_table
// CHECK-DAG: checkSlowly
void scale(double *data, int n) {
#pragma omp target teams distribute parallel for map(data[0 : n])
  for (int i = 0; i < n; i++)
    data[i] *= 2;
}
