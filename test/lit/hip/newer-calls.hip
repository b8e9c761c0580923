// The calls of ROCm 6.2 to 7, and its lasting errors, against a test double of
// HIP.
// REQUIRES: cpu, llvm19
// RUN: %build rm -rf %t.lib && mkdir %t.lib
// RUN: %build clang-19 -shared -fPIC -DROCM=7 %S/../Inputs/hip_double.c -o %t.lib/libamdhip64.so
// RUN: %hipcc %s -L%t.lib -Wl,-rpath,%t.lib -lamdhip64 -o %t
// RUN: %ompxray --show=note %t 2>&1 | %clean
// RUN: %ompxray --show=note %t bug 2>&1 | %check
#include <hip/hip_runtime.h>

#include <cassert>

// Debian's headers are older than these.
struct AnyNode {
  int type, reserved[3];
  hipKernelNodeParams kernel;
};
extern "C" {
int hipLaunchKernelExC(const void *config, const void *kernel, void **values);
int hipDrvLaunchKernelEx(const void *config, void *function, void **values,
                         void **extra);
int hipGetFuncBySymbol(void **function, const void *symbol);
int hipGraphNodeSetParams(void *node, AnyNode *parameters);
int hipGraphExecNodeSetParams(void *graph, void *node, AnyNode *parameters);
}

extern "C" __global__ void clear(int *cells) { *cells = 0; }

int main(int count, char **) {
  int local = 0;
  void *cells = nullptr, *pitched = nullptr, *function = nullptr,
       *values[] = {&cells};
  auto *kernel = reinterpret_cast<void *>(clear);
  (void)hipMalloc(&cells, 64);
  if (count > 1)
    cells = &local;
  AnyNode node{0, {}, {1, nullptr, kernel, 1, values}};
  hipGetFuncBySymbol(&function, kernel);
  // CHECK: at @runtime in main
  hipLaunchKernelExC(nullptr, kernel, values); // @runtime
  // CHECK: at @driver in main
  hipDrvLaunchKernelEx(nullptr, function, values, nullptr); // @driver
  // CHECK: at @node in main
  hipGraphNodeSetParams(nullptr, &node); // @node
  // CHECK: at @graph in main
  hipGraphExecNodeSetParams(nullptr, nullptr, &node); // @graph

  // With an error pending, the device and the memory are still known.
  (void)hipFree(&local);
  (void)hipSetDevice(1);
  size_t pitch = 0;
  (void)hipMallocPitch(&pitched, &pitch, 64, 4);
  clear<<<1, 1>>>(static_cast<int *>(pitched));
  assert(hipGetLastError() == hipErrorInvalidValue);
  // CHECK: ompxray: 4 warnings in 5 launches{{$}}
}
