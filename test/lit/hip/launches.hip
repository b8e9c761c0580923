// Launches are intercepted and decoded on the real HIP runtime, with no device.
// REQUIRES: cpu, llvm19
// RUN: %hipcc %s -lamdhip64 -o %t
// RUN: %t > %t.stock
// RUN: %ompxray %t 2>&1 > %t.checked | %check --implicit-check-not=warning:
// RUN: diff %t.stock %t.checked
// RUN: env LIBOMPTARGET_INFO=131072 %ompxray %t 2>&1 | %check --check-prefix=LIST
// RUN: %ompxray --native=off %t 2>&1 | FileCheck %s --check-prefix=OFF
// OFF: not checked: CUDA and HIP launches: the native option is off
// OFF: NO LAUNCH WAS CHECKED
//
// RUN: %hipcc %s -g0 -lamdhip64 -o %t.bare
// RUN: %ompxray %t.bare 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: warning: guess: kernel receives a host pointer
// BARE-NEXT: argument 2, offset 0 = 0x
// BARE: argument 1 = 0x{{.*}}, passed to the HIP kernel scale
// BARE: not checked: pointers inside some arguments of HIP kernels
//
// RUN: %hipcc %s -g0 --offload-compress -lamdhip64 -o %t.packed
// RUN: %status 66 %ompxray %t.packed 2>&1 | FileCheck %s --check-prefix=PACKED
// PACKED: not checked: HIP kernels without debug information: their code object is compressed
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

struct Grid {
  int size;
  double *cells;
};

template <class Body> __global__ void apply(int count, Body body) {
  body(count);
}
__global__ void scale(double *values, double by) { *values *= by; }
extern "C" __global__ void smooth(Grid grid) { *grid.cells = 0; }

template <class Body> void forall(int count, Body body) {
  apply<<<1, 1>>>(count, body); // @launch
}

int main() {
  auto *energy = static_cast<double *>(std::malloc(64));
  double step = 0.5;
  // CHECK: warning: kernel receives a host pointer [unmapped-capture]
  // CHECK-NEXT: body.energy = 0x{{.*}} (double *), captured by the lambda at @lambda, passed to the HIP kernel apply<...>
  // CHECK-NEXT: launched on HIP device 0 (AMD GPU) at @launch in forall<...>
  // CHECK-NEXT: called from main at @lambda
  // CHECK-NEXT: It is host heap memory, the start of an object of 64 bytes.
  // CHECK: fix: copy the data to memory from hipMalloc
  // LIST: body is the lambda at @lambda, 16 bytes
  // LIST-NEXT: warning: body.energy = 0x
  // LIST-NEXT: ok: body.step = 0.5 (double)
  forall(8, [=] __device__(int i) { energy[i] += step; }); // @lambda
  std::printf("%d\n", hipGetLastError());
  std::printf("%d\n", hipGetLastError());

  // CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
  // CHECK-NEXT: values = 0x{{.*}} (double *), passed to the HIP kernel scale
  // CHECK-NEXT: at @cooperative in main
  void *values[] = {&energy, &step};
  auto *kernel = reinterpret_cast<void *>(scale);
  (void)hipLaunchCooperativeKernel(kernel, 1, 1, values, 0, {}); // @cooperative
  // CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
  // CHECK: at @extended in main
  (void)hipExtLaunchKernel(kernel, 1, 1, values, 0, {}, {}, {}, 0); // @extended

  // CHECK: warning: kernel receives a host pointer [unmapped-member]
  // CHECK-NEXT: grid.cells = 0x
  // CHECK-NEXT: at @graph in main
  Grid grid{8, energy};
  void *packed[] = {&grid};
  hipKernelNodeParams node{1, nullptr, reinterpret_cast<void *>(smooth), 1,
                           packed};
  (void)hipGraphAddKernelNode(nullptr, nullptr, nullptr, 0, &node); // @graph

  scale<<<1, 1>>>(nullptr, step);
  std::printf("%d\n", hipPeekAtLastError());
  // CHECK: not checked: HIP launches on several devices at once
  hipLaunchParams several{kernel, 1, 1, values, 0, {}};
  (void)hipLaunchCooperativeKernelMultiDevice(&several, 1, 0);
  (void)hipExtLaunchMultiKernelMultiDevice(&several, 1, 0);
  std::free(energy);
  // CHECK: 4 warnings in 5 launches (2 more NOT CHECKED)
}
