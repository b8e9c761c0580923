// A CUDA lambda's host capture is named before the fault; its twin is clean.
// REQUIRES: nvidia
// RUN: %nvcc -G %s -o %t.debug
// RUN: %nvcc -O2 %s -o %t.nvcc
// RUN: %nvcc -O2 -Xlinker -s %s -o %t.bare
// RUN: %cudacc %s %cuda-runtime -o %t.clang
// RUN: %status 1 %ompxray %t.debug bug 2>&1 | %check --check-prefixes=CHECK,NAMED
// RUN: %status 1 %ompxray %t.clang bug 2>&1 | %check --check-prefixes=CHECK,NAMED
// RUN: %status 1 %ompxray %t.nvcc bug 2>&1 | %check --check-prefixes=CHECK,NAMELESS
// RUN: %status 1 %ompxray %t.bare bug 2>&1 | FileCheck %s --check-prefix=GUESS
// RUN: %ompxray --show=note %t.bare 2>&1 | FileCheck %s --check-prefix=QUIET
// RUN: %ompxray --show=note %t.debug 2>&1 | %clean
// RUN: %ompxray --show=note %t.clang 2>&1 | %clean
// RUN: %ompxray --show=note %t.nvcc 2>&1 | %clean
//
// CHECK: warning: kernel receives a host pointer [unmapped-capture]
// NAMED-NEXT: body.energy = 0x{{.*}} (double *), captured by the lambda at {{.*}}@lambda, passed to the CUDA kernel apply<...>
// NAMELESS-NEXT: argument2.capture1 = 0x{{.*}} (double *), captured by a lambda
// CHECK-NEXT: launched on CUDA device 0 (NVIDIA {{.*}}) at {{.*}}@launch in forall<...>
// CHECK-NEXT: called from main at {{.*}}@lambda
// CHECK: fix: copy the data to memory from cudaMalloc
// NAMELESS: hint: nvcc keeps the names of arguments and captures only with -G
// CHECK: warning: kernel receives a host pointer [unmapped-capture]
// CHECK: at {{.*}}@direct in forallDirectly<...>
// CHECK: an illegal memory access
// CHECK: 2 warnings in 2 launches
// GUESS: warning: guess: kernel receives a host pointer
// QUIET: no errors or warnings in 2 launches{{$}}
#include <cstdio>
#include <cstdlib>

template <class Body> __global__ void apply(int count, Body body) {
  if (static_cast<int>(threadIdx.x) < count)
    body(threadIdx.x);
}

template <class Body> void forall(int count, Body body) {
  apply<<<1, 32>>>(count, body); // @launch
}

// As RAJA does it.
template <class Body> void forallDirectly(int count, Body body) {
  void *values[] = {&count, &body};
  const auto *kernel = reinterpret_cast<const void *>(&apply<Body>);
  cudaLaunchKernel(kernel, 1, 32, values, 0, nullptr); // @direct
}

int main(int count, char **) {
  auto *energy = static_cast<double *>(std::malloc(64));
  const double step = count;
  if (count == 1)
    cudaMalloc(&energy, 64);
  // No iterations, so that the GPU lives to see the second launch.
  forall(0, [=] __device__(int i) { energy[i] = step; }); // @lambda
  forallDirectly(8, [=] __host__ __device__(int i) { energy[i] += step; });
  const cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess)
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}
