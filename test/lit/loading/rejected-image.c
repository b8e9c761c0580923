// An image that the runtime rejects is diagnosed. The CPU image stands in for
// one from CUDA 13: its ELF header is rewritten to say so.
// REQUIRES: cpu && llvm19
// RUN: %cc %s -o %t
// RUN: python3 %S/../Inputs/forge_cuda13_image.py %t
// RUN: env OMP_TARGET_OFFLOAD=default %status 66 %ompxray %t 2>&1 | FileCheck %s
// CHECK: no offload device: the GPU image comes from CUDA 13's ptxas
// CHECK: NO LAUNCH WAS CHECKED

int main(void) {
  int answer = 0;
#pragma omp target map(from : answer)
  answer = 42;
  return answer != 42;
}
