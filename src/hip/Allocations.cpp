// Wrappers for the functions that allocate and free HIP's memory. The oracle
// answers for what comes from any other.
#include "hip/Wrapper.h"
#include "runtime/FrontEnds.h"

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

/// Before the call, since afterwards another thread may have the address.
void freeing(const void *Block) {
  if (hip::InUse)
    hip::observe([Block] { nativeFreed(Vendor::Hip, {addressOf(Block), 1}); });
}

} // namespace

OMPXRAY_HIP_WRAPPER int hipMalloc(void **Block, std::size_t Size) {
  return allocated(OMPXRAY_HIP_FORWARD(hipMalloc, Block, Size), Block, Size,
                   MemoryKind::Device);
}

OMPXRAY_HIP_WRAPPER int hipExtMallocWithFlags(void **Block, std::size_t Size,
                                              unsigned Flags) {
  return allocated(
      OMPXRAY_HIP_FORWARD(hipExtMallocWithFlags, Block, Size, Flags), Block,
      Size, MemoryKind::Device);
}

OMPXRAY_HIP_WRAPPER int hipMallocManaged(void **Block, std::size_t Size,
                                         unsigned Flags) {
  return allocated(OMPXRAY_HIP_FORWARD(hipMallocManaged, Block, Size, Flags),
                   Block, Size, MemoryKind::Managed);
}

OMPXRAY_HIP_WRAPPER int hipHostMalloc(void **Block, std::size_t Size,
                                      unsigned Flags) {
  return allocated(OMPXRAY_HIP_FORWARD(hipHostMalloc, Block, Size, Flags),
                   Block, Size, MemoryKind::Pinned);
}

OMPXRAY_HIP_WRAPPER int hipHostAlloc(void **Block, std::size_t Size,
                                     unsigned Flags) {
  return allocated(OMPXRAY_HIP_FORWARD(hipHostAlloc, Block, Size, Flags), Block,
                   Size, MemoryKind::Pinned);
}

OMPXRAY_HIP_WRAPPER int hipMallocAsync(void **Block, std::size_t Size,
                                       void *Stream) {
  return allocated(OMPXRAY_HIP_FORWARD(hipMallocAsync, Block, Size, Stream),
                   Block, Size, MemoryKind::Device, true);
}

OMPXRAY_HIP_WRAPPER int hipMallocFromPoolAsync(void **Block, std::size_t Size,
                                               void *Pool, void *Stream) {
  return allocated(
      OMPXRAY_HIP_FORWARD(hipMallocFromPoolAsync, Block, Size, Pool, Stream),
      Block, Size, MemoryKind::Device, true);
}

OMPXRAY_HIP_WRAPPER int hipHostRegister(void *Block, std::size_t Size,
                                        unsigned Flags) {
  return allocated(OMPXRAY_HIP_FORWARD(hipHostRegister, Block, Size, Flags),
                   &Block, Size, MemoryKind::Pinned);
}

OMPXRAY_HIP_WRAPPER int hipFree(void *Block) {
  freeing(Block);
  return OMPXRAY_HIP_FORWARD(hipFree, Block);
}

OMPXRAY_HIP_WRAPPER int hipHostFree(void *Block) {
  freeing(Block);
  return OMPXRAY_HIP_FORWARD(hipHostFree, Block);
}

OMPXRAY_HIP_WRAPPER int hipFreeHost(void *Block) {
  freeing(Block);
  return OMPXRAY_HIP_FORWARD(hipFreeHost, Block);
}

OMPXRAY_HIP_WRAPPER int hipHostUnregister(void *Block) {
  freeing(Block);
  return OMPXRAY_HIP_FORWARD(hipHostUnregister, Block);
}

OMPXRAY_HIP_WRAPPER int hipFreeAsync(void *Block, void *Stream) {
  freeing(Block);
  return OMPXRAY_HIP_FORWARD(hipFreeAsync, Block, Stream);
}
