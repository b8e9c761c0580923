// OpenMP and CUDA in one program, on one model of its memory.
// REQUIRES: nvidia
// RUN: %nvcc -G -c %S/../Inputs/scale.cu -o %t.o
// RUN: %cc %s %t.o %cuda-runtime -lstdc++ -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=ompxray
// CLEAN: ompxray: no errors or warnings in 2 launches{{$}}
// RUN: %status any %ompxray %t bug 2>&1 | %check
// CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
// CHECK-NEXT: values = 0x{{.*}}, passed to the CUDA kernel scale
// CHECK-NEXT: launched on device 0 (NVIDIA
// CHECK: the start of cells[0:8] (64 bytes), mapped at @mapped
// CHECK: fix: launch inside `#pragma omp target data use_device_ptr(cells)`
#include <stdlib.h>

int scaleOnGpu(double *values, int count, double by);

int main(int count, char **words) {
  double *cells = calloc(8, sizeof *cells);
#pragma omp target data map(cells[0 : 8]) // @mapped
  {
#pragma omp target
    cells[7] = 21;
    if (count > 1 && words[1])
      scaleOnGpu(cells, 8, 2);
#pragma omp target data use_device_ptr(cells)
    scaleOnGpu(cells, 8, 2);
  }
  return cells[7] != 42;
}
