// The CUDA driver that the program has loaded. The few declarations that we
// need are written out, so that a build without the toolkit works on a GPU
// node.
#pragma once

#include <cstddef>

namespace ompxray::cuda {

inline constexpr int Success = 0, NotReady = 600;
inline constexpr unsigned NonBlockingStream = 1;

struct Driver {
  int (*CtxGetDevice)(int *Device);
  int (*CtxGetCurrent)(void **Context);
  int (*CtxPushCurrent)(void *Context);
  int (*CtxPopCurrent)(void **Context);
  int (*CtxGetLimit)(std::size_t *Value, int Limit);
  int (*CtxSetLimit)(int Limit, std::size_t Value);
  int (*StreamCreate)(void **Stream, unsigned Flags);
  int (*StreamQuery)(void *Stream);
  int (*StreamSynchronize)(void *Stream);

  int (*MemcpyDtoHAsync)(void *Into, unsigned long long Source,
                         std::size_t Size, void *Stream);
  int (*MemcpyHtoDAsync)(unsigned long long Into, const void *Source,
                         std::size_t Size, void *Stream);
  int (*MemcpyDtoDAsync)(unsigned long long Into, unsigned long long Source,
                         std::size_t Size, void *Stream);
  int (*MemGetInfo)(std::size_t *Free, std::size_t *Total);
  int (*MemsetD8Async)(unsigned long long Into, unsigned char Value,
                       std::size_t Count, void *Stream);
  int (*MemsetD32Async)(unsigned long long Into, unsigned Value,
                        std::size_t Count, void *Stream);
  int (*MemAlloc)(unsigned long long *Begin, std::size_t Size);
  int (*MemAllocHost)(void **Begin, std::size_t Size);
  int (*MemFree)(unsigned long long Begin);
  int (*DeviceGetName)(char *Name, int Capacity, int Device);
  int (*DeviceGetAttribute)(int *Value, int Attribute, int Device);
  int (*PointerGetAttributes)(unsigned Count, int *Attributes, void **Values,
                              unsigned long long Pointer);
  int (*ModuleGetGlobal)(unsigned long *Address, std::size_t *Size,
                         void *Module, const char *Name);

  /// A launch takes a function of one context, or a kernel of any.
  struct HandleQueries {
    int (*GetName)(const char **Name, const void *Handle);
    int (*GetParamInfo)(const void *Handle, std::size_t Index,
                        std::size_t *Offset, std::size_t *Size);
  };
  /// The rest is there from CUDA 12.4 on.
  bool DescribesKernels;
  HandleQueries Function, Kernel;
  int (*KernelGetFunction)(void **Function, const void *Kernel);
};

/// Null until the program has loaded it.
const Driver *driver();

} // namespace ompxray::cuda
