// Asks the CUDA driver about memory, and for memory.
#include "frontends/cuda/Cuda.h"
#include "frontends/cuda/Driver.h"
#include "frontends/cuda/Modules.h"
#include "support/Clock.h"

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>

namespace ompxray {
namespace {

using cuda::Success;

constexpr int PageableMemoryAccess = 88;
constexpr unsigned HostMemory = 1;

constexpr int MemoryType = 2, BufferId = 7, IsManaged = 8, DeviceOrdinal = 9,
              RangeStart = 11, RangeSize = 12;

class CudaBackend final : public DeviceBackend {
public:
  CudaBackend(const cuda::Driver &Cuda, int Ordinal)
      : Cuda(Cuda), Ordinal(Ordinal) {
    Cuda.CtxGetCurrent(&Context);
  }

  std::optional<PointerAttributes> query(Address Value) override {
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

  std::optional<DeviceSymbol> symbolAt(Address Value,
                                       SymbolSearch Scope) override {
    return cuda::findSymbol(Value, Ordinal, Scope);
  }

  std::string deviceName() override {
    std::array<char, 256> Name{"NVIDIA GPU"};
    Cuda.DeviceGetName(Name.data(), Name.size() - 1, Ordinal);
    return Name.data();
  }

  bool readsPageableMemory() override {
    int Supported = 0;
    Cuda.DeviceGetAttribute(&Supported, PageableMemoryAccess, Ordinal);
    return Supported != 0;
  }

  bool canAllocate() override { return true; }

  Address allocate(std::uint64_t Size) override {
    unsigned long long Begin = 0;
    return inContext([&] { return Cuda.MemAlloc(&Begin, Size); }) ? Begin : 0;
  }
  void release(Address Begin) override {
    inContext([&] { return Cuda.MemFree(Begin); });
  }
  // With unified addressing, kernels use the host's address of it. Pinning is
  // slow, so the buffer for reads comes with it.
  void *allocateShared(std::uint64_t Size) override {
    void *Begin = nullptr;
    if (!inContext(
            [&] { return Cuda.MemAllocHost(&Begin, ReadBufferSize + Size); }))
      return nullptr;
    FreeReadBuffer = Begin;
    return std::memset(pointerTo(addressOf(Begin) + ReadBufferSize), 0, Size);
  }
  std::uint64_t spareMemory() override {
    constexpr std::size_t Share = 32;
    std::size_t Free = 0, Total = 0;
    inContext([&] { return Cuda.MemGetInfo(&Free, &Total); });
    return Free / Share;
  }
  void growStacks(std::uint64_t Extra) override {
    constexpr int StackSize = 0;
    inContext([&] {
      std::size_t Size = 0;
      const int Status = Cuda.CtxGetLimit(&Size, StackSize);
      return Status == Success ? Cuda.CtxSetLimit(StackSize, Size + Extra)
                               : Status;
    });
  }

  void write(Address Into, std::span<const std::byte> From) override {
    queueWrite([&] {
      return Cuda.MemcpyHtoDAsync(Into, From.data(), From.size(), Stream);
    });
  }
  bool read(Address From, std::span<std::byte> Into) override {
    // The driver would sleep inside a copy to memory that is not pinned.
    void *Pinned = Into.size() <= ReadBufferSize
                       ? FreeReadBuffer.exchange(nullptr)
                       : nullptr;
    const bool IsRead = onStream([&] {
      const int Status = Cuda.MemcpyDtoHAsync(Pinned ? Pinned : Into.data(),
                                              From, Into.size(), Stream);
      return Status == Success ? awaitStream() : Status;
    });
    if (Pinned) {
      std::memcpy(Into.data(), Pinned, Into.size());
      FreeReadBuffer = Pinned;
    }
    return IsRead;
  }
  void copy(Address Into, AddressRange From) override {
    queueWrite([&] {
      return Cuda.MemcpyDtoDAsync(Into, From.Begin, From.Size, Stream);
    });
  }
  void fillBytes(AddressRange Range, std::uint8_t Value) override {
    queueWrite([&] {
      return Cuda.MemsetD8Async(Range.Begin, Value, Range.Size, Stream);
    });
  }
  void fillWords(AddressRange Range, std::uint32_t Value) override {
    queueWrite([&] {
      return Cuda.MemsetD32Async(Range.Begin, Value, Range.Size / sizeof Value,
                                 Stream);
    });
  }
  void finishWrites() override {
    if (HasQueuedWrites.exchange(false))
      onStream([&] { return awaitStream(); });
  }

private:
  static constexpr std::size_t ReadBufferSize = 1 << 20;

  /// libomptarget has its context sleep in a wait, and waking up takes many
  /// times as long as a small copy.
  int awaitStream() {
    constexpr double PollingSeconds = 200e-6;
    for (const double End = steadySeconds() + PollingSeconds;
         steadySeconds() < End;)
      if (const int Status = Cuda.StreamQuery(Stream); Status != cuda::NotReady)
        return Status;
    return Cuda.StreamSynchronize(Stream);
  }

  template <class Call> bool inContext(Call Run) {
    if (Cuda.CtxPushCurrent(Context) != Success)
      return false;
    const int Status = Run();
    void *Popped = nullptr;
    Cuda.CtxPopCurrent(&Popped);
    return Status == Success;
  }

  /// On a stream of our own: the default one would wait for the program's.
  template <class Call> bool onStream(Call Enqueue) {
    return inContext([&] {
      std::call_once(StreamIsMade, Cuda.StreamCreate, &Stream,
                     cuda::NonBlockingStream);
      return Stream ? Enqueue() : !Success;
    });
  }

  void queueWrite(auto Enqueue) {
    onStream(Enqueue);
    HasQueuedWrites = true;
  }

  const cuda::Driver &Cuda;
  int Ordinal;
  void *Context = nullptr, *Stream = nullptr;
  std::once_flag StreamIsMade;
  std::atomic<bool> HasQueuedWrites = false;
  /// Null while a read uses it.
  std::atomic<void *> FreeReadBuffer = nullptr;
};

} // namespace

std::optional<int> currentCudaDevice() {
  const cuda::Driver *Cuda = cuda::driver();
  int Ordinal = 0;
  return Cuda && Cuda->CtxGetDevice(&Ordinal) == Success
             ? std::optional(Ordinal)
             : std::nullopt;
}

std::unique_ptr<DeviceBackend> makeCudaBackend(int Ordinal) {
  const cuda::Driver *Cuda = cuda::driver();
  return Cuda ? std::make_unique<CudaBackend>(*Cuda, Ordinal) : nullptr;
}

} // namespace ompxray
