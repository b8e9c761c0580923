// Asks the CUDA driver about memory. The few declarations that this takes are
// written out, so that a build without the toolkit still works on a GPU node.
#include "runtime/FrontEnds.h"

#include <array>
#include <dlfcn.h>

namespace ompxray {
namespace {

constexpr int Success = 0;
constexpr int PageableMemoryAccess = 88;
constexpr unsigned HostMemory = 1;
constexpr unsigned NonBlockingStream = 1;

enum PointerAttribute : int { // NOLINT(performance-enum-size): C ABI
  MemoryType = 2,
  BufferId = 7,
  IsManaged = 8,
  DeviceOrdinal = 9,
  RangeStart = 11,
  RangeSize = 12,
};

struct Driver {
  int (*CtxGetDevice)(int *Device);
  int (*CtxGetCurrent)(void **Context);
  int (*CtxPushCurrent)(void *Context);
  int (*CtxPopCurrent)(void **Context);
  int (*StreamCreate)(void **Stream, unsigned Flags);
  int (*StreamSynchronize)(void *Stream);
  int (*StreamDestroy)(void *Stream);
  int (*MemcpyDtoHAsync)(void *Into, unsigned long long Source,
                         std::size_t Size, void *Stream);
  int (*DeviceGetName)(char *Name, int Capacity, int Device);
  int (*DeviceGetAttribute)(int *Value, int Attribute, int Device);
  int (*PointerGetAttributes)(unsigned Count, PointerAttribute *Attributes,
                              void **Values, unsigned long long Pointer);
};

template <class Function>
bool bind(void *Library, const char *Name, Function *&Into) {
  Into = reinterpret_cast<Function *>(dlsym(Library, Name));
  return Into != nullptr;
}

class CudaOracle final : public MemoryOracle {
public:
  CudaOracle(Driver Cuda, int Ordinal) : Cuda(Cuda), Ordinal(Ordinal) {
    Cuda.CtxGetCurrent(&Context);
  }

  std::optional<NativeMemory> query(Address Value) const override {
    NativeMemory Found;
    unsigned Type = 0, Managed = 0;
    int Owner = 0;
    std::array Attributes{MemoryType, IsManaged,  DeviceOrdinal,
                          BufferId,   RangeStart, RangeSize};
    std::array<void *, Attributes.size()> Values{
        &Type,           &Managed,           &Owner,
        &Found.Identity, &Found.Range.Begin, &Found.Range.Size};
    if (Cuda.PointerGetAttributes(Attributes.size(), Attributes.data(),
                                  Values.data(), Value) != Success ||
        Type == 0)
      return std::nullopt;
    if (Managed)
      Found.Is = NativeMemory::Type::Managed;
    else if (Type == HostMemory)
      Found.Is = NativeMemory::Type::Pinned;
    else
      Found.Foreign = Owner != Ordinal;
    return Found;
  }

  // On a stream of its own: the default one would wait for the program's.
  bool read(Address Source, std::span<std::byte> Into) const override {
    if (Cuda.CtxPushCurrent(Context) != Success)
      return false;
    void *Stream = nullptr, *Popped = nullptr;
    const bool Copied =
        Cuda.StreamCreate(&Stream, NonBlockingStream) == Success &&
        Cuda.MemcpyDtoHAsync(Into.data(), Source, Into.size(), Stream) ==
            Success &&
        Cuda.StreamSynchronize(Stream) == Success;
    if (Stream)
      Cuda.StreamDestroy(Stream);
    Cuda.CtxPopCurrent(&Popped);
    return Copied;
  }

  std::string deviceName() const override {
    std::array<char, 256> Name{"NVIDIA GPU"};
    Cuda.DeviceGetName(Name.data(), Name.size() - 1, Ordinal);
    return Name.data();
  }

  bool readsPageableMemory() const override {
    int Supported = 0;
    Cuda.DeviceGetAttribute(&Supported, PageableMemoryAccess, Ordinal);
    return Supported != 0;
  }

private:
  Driver Cuda;
  int Ordinal;
  void *Context = nullptr;
};

} // namespace

std::unique_ptr<MemoryOracle> makeCudaOracle() {
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  Driver Cuda{};
  int Ordinal = 0;
  if (!Library || !bind(Library, "cuCtxGetDevice", Cuda.CtxGetDevice) ||
      !bind(Library, "cuCtxGetCurrent", Cuda.CtxGetCurrent) ||
      !bind(Library, "cuCtxPushCurrent_v2", Cuda.CtxPushCurrent) ||
      !bind(Library, "cuCtxPopCurrent_v2", Cuda.CtxPopCurrent) ||
      !bind(Library, "cuStreamCreate", Cuda.StreamCreate) ||
      !bind(Library, "cuStreamSynchronize", Cuda.StreamSynchronize) ||
      !bind(Library, "cuStreamDestroy_v2", Cuda.StreamDestroy) ||
      !bind(Library, "cuMemcpyDtoHAsync_v2", Cuda.MemcpyDtoHAsync) ||
      !bind(Library, "cuDeviceGetName", Cuda.DeviceGetName) ||
      !bind(Library, "cuDeviceGetAttribute", Cuda.DeviceGetAttribute) ||
      !bind(Library, "cuPointerGetAttributes", Cuda.PointerGetAttributes) ||
      Cuda.CtxGetDevice(&Ordinal) != Success)
    return nullptr;
  return std::make_unique<CudaOracle>(Cuda, Ordinal);
}

} // namespace ompxray
