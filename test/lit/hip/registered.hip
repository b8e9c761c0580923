// Kernels may need another address for registered memory. This runs against a
// test double of HIP.
// REQUIRES: cpu, llvm19
// RUN: %build rm -rf %t.lib && mkdir %t.lib
// RUN: %build clang-19 -shared -fPIC -DROCM=7 %S/../Inputs/hip_double.c -o %t.lib/libamdhip64.so
// RUN: %hipcc %s -L%t.lib -Wl,-rpath,%t.lib -lamdhip64 -o %t
// RUN: %ompxray --show=note %t 2>&1 | %clean
// RUN: %ompxray --show=note %t bug 2>&1 | %check
#include <hip/hip_runtime.h>

#include <vector>

__global__ void fill(int *cells) { *cells = 1; }

int main(int count, char **) {
  std::vector<int> same(16), moved(64);
  (void)hipHostRegister(same.data(), 64, 0);
  (void)hipHostRegister(moved.data(), 256, 0);
  void *onDevice = nullptr;
  (void)hipHostGetDevicePointer(&onDevice, moved.data(), 0);
  fill<<<1, 1>>>(same.data() + 1);
  // CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
  // CHECK: fix: pass the address that hipHostGetDevicePointer gives
  fill<<<1, 1>>>((count > 1 ? moved.data() : static_cast<int *>(onDevice)) + 1);
  (void)hipHostUnregister(moved.data());
  // CHECK: warning: kernel receives freed device memory [dangling-device-pointer]
  if (count > 1)
    fill<<<1, 1>>>(static_cast<int *>(onDevice));
  // CHECK: 2 warnings in 3 launches
}
