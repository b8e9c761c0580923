// Memory on an NVIDIA GPU for the access checks.
#include "cuda/Driver.h"
#include "runtime/FrontEnds.h"

#include <cstring>

namespace ompxray {
namespace {

using cuda::Success;

class CudaMemory final : public DeviceMemory {
public:
  explicit CudaMemory(const cuda::Driver &Cuda) : Cuda(Cuda) {
    Cuda.CtxGetCurrent(&Context);
  }

  Address allocate(std::uint64_t Size) override {
    unsigned long long Begin = 0;
    return inContext([&] { return Cuda.MemAlloc(&Begin, Size); }) ? Begin : 0;
  }
  void release(Address Begin) override {
    inContext([&] { return Cuda.MemFree(Begin); });
  }
  // With unified addressing, kernels use the host's address of it.
  void *allocateShared(std::uint64_t Size) override {
    void *Begin = nullptr;
    return inContext([&] { return Cuda.MemAllocHost(&Begin, Size); })
               ? std::memset(Begin, 0, Size)
               : nullptr;
  }
  void write(Address Into, std::span<const std::byte> From) override {
    onStream([&] {
      return Cuda.MemcpyHtoDAsync(Into, From.data(), From.size(), Stream);
    });
  }
  bool read(Address From, std::span<std::byte> Into) override {
    return onStream([&] {
      return Cuda.MemcpyDtoHAsync(Into.data(), From, Into.size(), Stream);
    });
  }
  void fillBytes(AddressRange Range, std::uint8_t Value) override {
    onStream([&] {
      return Cuda.MemsetD8Async(Range.Begin, Value, Range.Size, Stream);
    });
  }
  void fillWords(AddressRange Range, std::uint32_t Value) override {
    onStream([&] {
      return Cuda.MemsetD32Async(Range.Begin, Value, Range.Size / sizeof Value,
                                 Stream);
    });
  }

private:
  template <class Call> bool inContext(Call Run) {
    if (Cuda.CtxPushCurrent(Context) != Success)
      return false;
    const int Status = Run();
    void *Popped = nullptr;
    Cuda.CtxPopCurrent(&Popped);
    return Status == Success;
  }

  template <class Call> bool onStream(Call Enqueue) {
    return inContext([&] {
      int Status = Stream ? Success
                          : Cuda.StreamCreate(&Stream, cuda::NonBlockingStream);
      if (Status == Success)
        Status = Enqueue();
      return Status == Success ? Cuda.StreamSynchronize(Stream) : Status;
    });
  }

  const cuda::Driver &Cuda;
  void *Context = nullptr, *Stream = nullptr;
};

} // namespace

std::unique_ptr<DeviceMemory> makeCudaMemory() {
  const cuda::Driver *Cuda = cuda::driver();
  return Cuda ? std::make_unique<CudaMemory>(*Cuda) : nullptr;
}

} // namespace ompxray
