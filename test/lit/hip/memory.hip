// Device memory, against a test double of HIP in both of its dialects.
// REQUIRES: cpu, llvm19
// RUN: %build rm -rf %t.lib && mkdir %t.lib
// RUN: %build clang-19 -shared -fPIC -DROCM=5 %S/../Inputs/hip_double.c -o %t.lib/libamdhip64.so
// RUN: %hipcc %s -Wno-deprecated-declarations -L%t.lib -Wl,-rpath,%t.lib -lamdhip64 %link-ompxray -o %t
// RUN: %hipcc %s -Wno-deprecated-declarations --cuda-device-only -c -o %t.module
// RUN: %ompxray --show=note %t %t.module 2>&1 | %clean
// RUN: %ompxray --show=note %t %t.module bug 2>&1 | %check
// RUN: %build clang-19 -shared -fPIC -DROCM=6 %S/../Inputs/hip_double.c -o %t.lib/libamdhip64.so
// RUN: %ompxray --show=note %t %t.module 2>&1 | %clean
// RUN: %ompxray --show=note %t %t.module bug 2>&1 | %check
#include <hip/hip_runtime.h>
#include <ompxray.hpp>

#include <cassert>

extern "C" __global__ void fill(int value, int *cells) { *cells = value; }

static void launchFromModule(const char *path, int *cells) {
  hipModule_t module = nullptr;
  hipFunction_t function = nullptr;
  (void)hipModuleLoad(&module, path);
  (void)hipModuleGetFunction(&function, module, "fill");
  struct {
    int value;
    int *cells;
  } packed{1, cells};
  size_t size = sizeof packed;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed,
                   HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  (void)hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, {}, {}, extra);
}

int main(int count, char **words) {
  int *device = nullptr, *managed = nullptr, local = 0;
  void *pitched = nullptr, *pinned = nullptr;
  size_t pitch = 0;
  (void)hipMalloc(&device, 64); // @allocated
  (void)hipMallocManaged(&managed, 64);
  (void)hipMallocPitch(&pitched, &pitch, 64, 4);
  (void)hipMemAllocHost(&pinned, 64);
  for (void *cells : {(void *)device, (void *)managed, pitched, pinned})
    fill<<<1, 1>>>(1, static_cast<int *>(cells) + 1);
  launchFromModule(words[1], device);

  assert(ompx::query(managed).kind == OMPX_POINTER_MANAGED);
  assert(ompx::query(pitched).size == 256);
  assert(ompx::query(pinned).kind == OMPX_POINTER_PINNED);
  assert(ompx::query(&local).kind == OMPX_POINTER_HOST_STACK);
  assert(ompx::symbolize(device + 2).offset == 8);
  const auto body = [=] { *device = *managed; };
  assert(ompx::validate_captures(body).empty());
  assert(hipPeekAtLastError() == hipSuccess);
  (void)hipFree(&local);
  fill<<<1, 1>>>(1, device);
  assert(hipGetLastError() == hipErrorInvalidValue);
  if (count == 2)
    return 0;

  // CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
  // CHECK-NEXT: cells = 0x
  // CHECK: It is host stack memory.
  launchFromModule(words[1], &local);
  // CHECK: note: kernel receives data of another device [wrong-device]
  // CHECK: It works if peer access is enabled.
  (void)hipSetDevice(1);
  fill<<<1, 1>>>(1, device);
  (void)hipSetDevice(0);
  // CHECK: warning: kernel receives freed device memory [dangling-device-pointer]
  // CHECK: freed memory of HIP device 0: the start of 64 bytes, allocated at @allocated and freed at @freed
  (void)hipFree(device); // @freed
  fill<<<1, 1>>>(1, device);
  assert(hipPeekAtLastError() == hipSuccess);
  // CHECK: 2 warnings in 9 launches (1 note)
}
