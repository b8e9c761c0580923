// Wrappers for the functions that allocate and free HIP's memory. The backend
// answers for what comes from any other.
#include "frontends/hip/Wrapper.h"

using namespace ompxray;

namespace {

/// Returns Status.
int allocated(int Status, void *const *Block, std::size_t Size, MemoryKind Kind,
              bool Pooled = false) {
  if (Status == hip::Success && Block)
    hip::observe([&] {
      nativeAllocated({{addressOf(*Block), Size},
                       Kind,
                       Vendor::Hip,
                       currentHipDevice().value_or(0),
                       Pooled});
    });
  return Status;
}

/// Unlike CUDA, HIP may give kernels another address for the memory.
void registered(AddressRange Host) {
  NativeAllocation New{Host, MemoryKind::Pinned, Vendor::Hip,
                       currentHipDevice().value_or(0)};
  if (const Address OnDevice = hipDeviceAddressOf(Host.Begin);
      OnDevice && OnDevice != Host.Begin) {
    nativeAllocated({{OnDevice, Host.Size}, New.Kind, New.Api, New.Ordinal});
    New.OnDevice = OnDevice;
  }
  nativeAllocated(New);
}

void unregistering(const void *Block) {
  if (!hip::InUse)
    return;
  hip::observe([Host = addressOf(Block)] {
    Address OnDevice = 0;
    if (const auto Tables = state().Tables.lock();
        const auto *Live = Tables->natives().find(Host))
      OnDevice = Live->OnDevice;
    nativeFreed(Vendor::Hip, {OnDevice, 1});
    nativeFreed(Vendor::Hip, {Host, 1});
  });
}

/// Before the call, since afterwards another thread may have the address.
void freeing(const void *Block) {
  if (hip::InUse)
    hip::observe([Block] { nativeFreed(Vendor::Hip, {addressOf(Block), 1}); });
}

} // namespace

/// Parameters start with Block and Size; the last arguments name the others.
#define OMPXRAY_HIP_ALLOCATOR(Name, Kind, Pooled, Parameters, ...)             \
  OMPXRAY_HIP_WRAPPER int Name Parameters {                                    \
    return allocated(                                                          \
        OMPXRAY_HIP_FORWARD(Name, Block, Size __VA_OPT__(, ) __VA_ARGS__),     \
        Block, Size, MemoryKind::Kind, Pooled);                                \
  }

OMPXRAY_HIP_ALLOCATOR(hipMalloc, Device, false, (void **Block, size_t Size))
OMPXRAY_HIP_ALLOCATOR(hipExtMallocWithFlags, Device, false,
                      (void **Block, size_t Size, unsigned Flags), Flags)
OMPXRAY_HIP_ALLOCATOR(hipMallocManaged, Managed, false,
                      (void **Block, size_t Size, unsigned Flags), Flags)
OMPXRAY_HIP_ALLOCATOR(hipHostMalloc, Pinned, false,
                      (void **Block, size_t Size, unsigned Flags), Flags)
OMPXRAY_HIP_ALLOCATOR(hipHostAlloc, Pinned, false,
                      (void **Block, size_t Size, unsigned Flags), Flags)
OMPXRAY_HIP_ALLOCATOR(hipMallocAsync, Device, true,
                      (void **Block, size_t Size, void *Stream), Stream)
OMPXRAY_HIP_ALLOCATOR(hipMallocFromPoolAsync, Device, true,
                      (void **Block, size_t Size, void *Pool, void *Stream),
                      Pool, Stream)

OMPXRAY_HIP_WRAPPER int hipHostRegister(void *Block, std::size_t Size,
                                        unsigned Flags) {
  const int Status = OMPXRAY_HIP_FORWARD(hipHostRegister, Block, Size, Flags);
  if (Status == hip::Success)
    hip::observe([&] { registered({addressOf(Block), Size}); });
  return Status;
}

OMPXRAY_HIP_BEFORE(hipFree, (void *Block), freeing(Block), Block)
OMPXRAY_HIP_BEFORE(hipHostFree, (void *Block), freeing(Block), Block)
OMPXRAY_HIP_BEFORE(hipFreeHost, (void *Block), freeing(Block), Block)
OMPXRAY_HIP_BEFORE(hipHostUnregister, (void *Block), unregistering(Block),
                   Block)
OMPXRAY_HIP_BEFORE(hipFreeAsync, (void *Block, void *Stream), freeing(Block),
                   Block, Stream)
