// Asks the CUDA driver about memory.
#include "cuda/Driver.h"
#include "cuda/Modules.h"
#include "runtime/FrontEnds.h"

#include <array>

namespace ompxray {
namespace {

using cuda::Success;

constexpr int PageableMemoryAccess = 88;
constexpr unsigned HostMemory = 1;

constexpr int MemoryType = 2, BufferId = 7, IsManaged = 8, DeviceOrdinal = 9,
              RangeStart = 11, RangeSize = 12;

class CudaOracle final : public MemoryOracle {
public:
  CudaOracle(const cuda::Driver &Cuda, int Ordinal)
      : Cuda(Cuda), Ordinal(Ordinal) {
    Cuda.CtxGetCurrent(&Context);
  }

  std::optional<PointerAttributes> query(Address Value) const override {
    PointerAttributes Found;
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
      Found.Kind = MemoryKind::Managed;
    else if (Type == HostMemory)
      Found.Kind = MemoryKind::Pinned;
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
        Cuda.StreamCreate(&Stream, cuda::NonBlockingStream) == Success &&
        Cuda.MemcpyDtoHAsync(Into.data(), Source, Into.size(), Stream) ==
            Success &&
        Cuda.StreamSynchronize(Stream) == Success;
    if (Stream)
      Cuda.StreamDestroy(Stream);
    Cuda.CtxPopCurrent(&Popped);
    return Copied;
  }

  std::optional<DeviceSymbol> symbolAt(Address Value,
                                       SymbolSearch Scope) const override {
    return cuda::findSymbol(Value, Ordinal, Scope);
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
  const cuda::Driver &Cuda;
  int Ordinal;
  void *Context = nullptr;
};

} // namespace

std::optional<int> currentCudaDevice() {
  const cuda::Driver *Cuda = cuda::driver();
  int Ordinal = 0;
  return Cuda && Cuda->CtxGetDevice(&Ordinal) == Success
             ? std::optional(Ordinal)
             : std::nullopt;
}

std::unique_ptr<MemoryOracle> makeCudaOracle(int Ordinal) {
  const cuda::Driver *Cuda = cuda::driver();
  return Cuda ? std::make_unique<CudaOracle>(*Cuda, Ordinal) : nullptr;
}

} // namespace ompxray
