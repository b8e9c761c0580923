// An offload program that makes a second CUDA context runs to its end.
// REQUIRES: nvidia
// RUN: %cc %s %cuda-runtime -lcuda -o %t
// RUN: timeout 60 %ompxray %t 2>&1 | %clean
#include <cuda.h>

int main(void) {
  int total = 0;
  for (int round = 0; round < 3; round++) {
    CUcontext second = NULL;
    cuCtxCreate(&second, 0, 0);
#pragma omp target map(total)
    total++;
    cuCtxDestroy(second);
  }
  return total != 3;
}
