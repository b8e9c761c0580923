#include "frontends/cuda/Driver.h"

#include "support/Bind.h"

#include <atomic>

namespace ompxray::cuda {
namespace {

const Driver *load() {
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const auto Bind = [Library](const char *Name, auto &Into) {
    return bindFunction(Library, Name, Into);
  };
  Driver Cuda{};
  if (!Library || !Bind("cuCtxGetDevice", Cuda.CtxGetDevice) ||
      !Bind("cuCtxGetCurrent", Cuda.CtxGetCurrent) ||
      !Bind("cuCtxPushCurrent_v2", Cuda.CtxPushCurrent) ||
      !Bind("cuCtxPopCurrent_v2", Cuda.CtxPopCurrent) ||
      !Bind("cuCtxGetLimit", Cuda.CtxGetLimit) ||
      !Bind("cuCtxSetLimit", Cuda.CtxSetLimit) ||
      !Bind("cuStreamCreate", Cuda.StreamCreate) ||
      !Bind("cuStreamQuery", Cuda.StreamQuery) ||
      !Bind("cuStreamSynchronize", Cuda.StreamSynchronize) ||
      !Bind("cuMemcpyDtoHAsync_v2", Cuda.MemcpyDtoHAsync) ||
      !Bind("cuMemcpyHtoDAsync_v2", Cuda.MemcpyHtoDAsync) ||
      !Bind("cuMemcpyDtoDAsync_v2", Cuda.MemcpyDtoDAsync) ||
      !Bind("cuMemGetInfo_v2", Cuda.MemGetInfo) ||
      !Bind("cuMemsetD8Async", Cuda.MemsetD8Async) ||
      !Bind("cuMemsetD32Async", Cuda.MemsetD32Async) ||
      !Bind("cuMemAlloc_v2", Cuda.MemAlloc) ||
      !Bind("cuMemAllocHost_v2", Cuda.MemAllocHost) ||
      !Bind("cuMemFree_v2", Cuda.MemFree) ||
      !Bind("cuDeviceGetName", Cuda.DeviceGetName) ||
      !Bind("cuDeviceGetAttribute", Cuda.DeviceGetAttribute) ||
      !Bind("cuPointerGetAttributes", Cuda.PointerGetAttributes) ||
      !Bind("cuModuleGetGlobal_v2", Cuda.ModuleGetGlobal))
    return nullptr;
  Cuda.DescribesKernels =
      Bind("cuFuncGetName", Cuda.Function.GetName) &&
      Bind("cuFuncGetParamInfo", Cuda.Function.GetParamInfo) &&
      Bind("cuKernelGetName", Cuda.Kernel.GetName) &&
      Bind("cuKernelGetParamInfo", Cuda.Kernel.GetParamInfo) &&
      Bind("cuKernelGetFunction", Cuda.KernelGetFunction);
  return new Driver(Cuda);
}

} // namespace

const Driver *driver() {
  static std::atomic<const Driver *> Loaded = nullptr;
  if (!Loaded)
    Loaded = load();
  return Loaded;
}

} // namespace ompxray::cuda
