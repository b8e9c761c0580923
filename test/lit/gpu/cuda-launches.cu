// Every form of launch, and every kind of memory with its free.
// REQUIRES: nvidia
// RUN: %nvcc -G -rdc=true %s -lcuda -L%root/build/lib -lompxray -o %t
// RUN: %nvcc %s -default-stream per-thread -lcuda -L%root/build/lib -lompxray -o %t.ptsz
// RUN: %ompxray --show=note %t 2>&1 | %clean
// RUN: %ompxray %t bug 2>&1 | %check --implicit-check-not=warning:
// RUN: %ompxray %t.ptsz bug 2>&1 | %check --implicit-check-not=warning:
// RUN: env CUDA_INJECTION64_PATH=/another/tool.so %ompxray %t bug 2>&1 | FileCheck %s --check-prefix=HELD
// HELD: not checked: CUDA launches: a profiler or debugger holds CUDA's one callback slot
#include <cuda.h>
#include <ompxray.hpp>

#include <cassert>
#include <cstdlib>
#include <cstring>

extern "C" __global__ void touch(int count, int *cells) {
  if (count)
    *cells = count;
}

__device__ int counters[8];

static int *virtualMemory() {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{properties.location,
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory{};
  CUdeviceptr begin{};
  cuMemCreate(&memory, 2 << 20, &properties, 0);
  cuMemAddressReserve(&begin, 2 << 20, 0, 0, 0);
  cuMemMap(begin, 2 << 20, 0, memory, 0);
  cuMemSetAccess(begin, 2 << 20, &access, 1);
  return reinterpret_cast<int *>(begin);
}

static void launchEachWay(int *cells) {
  int none = 0;
  void *values[] = {&none, &cells};
  auto *kernel = reinterpret_cast<void *>(touch);
  // CHECK: warning: kernel receives a host pointer [not-a-device-pointer]
  // CHECK: at {{.*}}@cooperative in
  cudaLaunchCooperativeKernel(kernel, 1, 1, values, 0, nullptr); // @cooperative
  // CHECK: warning:
  // CHECK: at {{.*}}@extended in
  const cudaLaunchConfig_t shape{1, 1};
  cudaLaunchKernelExC(&shape, kernel, values); // @extended

  CUfunction function{};
  cudaGetFuncBySymbol(&function, kernel);
  struct {
    int count;
    int *cells;
  } packed{0, cells};
  size_t size = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed,
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  // CHECK: warning:
  // CHECK: at {{.*}}@driver in
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, {}, {}, extra); // @driver

  cudaGraph_t graph{};
  cudaGraphNode_t added{};
  cudaGraphCreate(&graph, 0);
  const cudaKernelNodeParams node{kernel, 1, 1, 0, values};
  // CHECK: warning:
  // CHECK: at {{.*}}@node in
  cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node); // @node
  // CHECK: warning:
  // CHECK: at {{.*}}@changed in
  cudaGraphKernelNodeSetParams(added, &node); // @changed
  cudaGraphNodeParams any{cudaGraphNodeTypeKernel};
  any.kernel.func = kernel;
  any.kernel.gridDim = any.kernel.blockDim = 1;
  any.kernel.kernelParams = values;
  // CHECK: warning:
  // CHECK: at {{.*}}@any in
  cudaGraphNodeSetParams(added, &any); // @any
}

int main(int count, char **) {
  const bool bug = count > 1;
  int *device{}, *pinned{}, *managed{}, *pooled{}, *global{};
  auto *host = static_cast<int *>(std::malloc(64));
  cudaMalloc(&device, 64); // @allocated
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  cudaMallocAsync(&pooled, 64, nullptr);
  cudaGetSymbolAddress(reinterpret_cast<void **>(&global), counters);
  int *mapped = virtualMemory();
  for (int *cells : {device, pinned, managed, pooled, global, mapped})
    touch<<<1, 1>>>(1, cells + 1);
  launchEachWay(bug ? host : device);

  assert(ompx::query(managed).kind == OMPX_POINTER_MANAGED);
  const auto body = [=] { *device = 1; };
  assert(ompx::validate_captures(body).empty());
  if (!bug) {
    assert(std::strcmp(ompx::symbolize(global + 2).name, "counters") == 0);
    cudaHostRegister(host, 64, 0);
    touch<<<1, 1>>>(0, host);
    return cudaDeviceSynchronize();
  }
  cudaFreeAsync(pooled, nullptr);
  cudaDeviceSynchronize();
  cudaFree(device); // @freed
  cuMemUnmap(reinterpret_cast<CUdeviceptr>(mapped), 2 << 20);
  // CHECK: warning: kernel receives freed device memory
  // CHECK: allocated at {{.*}}@allocated and freed at {{.*}}@freed
  touch<<<1, 1>>>(0, device);
  // CHECK-COUNT-2: warning: kernel receives freed device memory
  touch<<<1, 1>>>(0, pooled);
  touch<<<1, 1>>>(0, mapped);
  return cudaDeviceSynchronize();
}
