// Wrappers for the C library's allocation functions.
#include "frontends/libc/Allocator.h"

#include <malloc.h>
#include <unistd.h>

using namespace ompxray;

OMPXRAY_WRAPPER void *malloc(size_t Size) noexcept {
  const SignalDelay Delay;
  const auto Real = OMPXRAY_REAL(malloc, void *(size_t));
  void *Object = Real ? noteAllocation(Real(Size), Size) : nullptr;
  if (Size >= SmallestLibompPool) [[unlikely]]
    noteIfLibompPool(addressOf(Object), addressOf(__builtin_return_address(0)));
  return Object;
}

OMPXRAY_WRAPPER void *calloc(size_t Count, size_t Size) noexcept {
  const SignalDelay Delay;
  const auto Real = OMPXRAY_REAL(calloc, void *(size_t, size_t));
  return Real ? noteAllocation(Real(Count, Size), Count * Size) : nullptr;
}

OMPXRAY_WRAPPER void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  const SignalDelay Delay;
  return noteAllocation(
      OMPXRAY_REAL(aligned_alloc, void *(size_t, size_t))(Alignment, Size),
      Size);
}

OMPXRAY_WRAPPER void *memalign(size_t Alignment, size_t Size) noexcept {
  const SignalDelay Delay;
  return noteAllocation(
      OMPXRAY_REAL(memalign, void *(size_t, size_t))(Alignment, Size), Size);
}

OMPXRAY_WRAPPER int posix_memalign(void **Object, size_t Alignment,
                                   size_t Size) noexcept {
  const SignalDelay Delay;
  const int Failure = OMPXRAY_REAL(
      posix_memalign, int(void **, size_t, size_t))(Object, Alignment, Size);
  if (!Failure)
    noteAllocation(*Object, Size);
  return Failure;
}

OMPXRAY_WRAPPER void *valloc(size_t Size) noexcept {
  const SignalDelay Delay;
  return noteAllocation(OMPXRAY_REAL(valloc, void *(size_t))(Size), Size);
}

OMPXRAY_WRAPPER void *pvalloc(size_t Size) noexcept {
  const SignalDelay Delay;
  const size_t Page = getpagesize();
  return noteAllocation(OMPXRAY_REAL(pvalloc, void *(size_t))(Size),
                        (Size + Page - 1) / Page * Page);
}

OMPXRAY_WRAPPER void free(void *Object) noexcept {
  const SignalDelay Delay;
  noteFree(Object, "free", __builtin_return_address(0));
  if (const auto Real = OMPXRAY_REAL(free, void(void *)))
    Real(Object);
}

OMPXRAY_WRAPPER void *realloc(void *Object, size_t Size) noexcept {
  const SignalDelay Delay;
  const Address Begin = addressOf(Object);
  // Removed first: once the object has moved, another thread may get its place.
  const std::optional<HeapObject> Old = TheHostHeap.startingAt(Begin);
  if (Old && Old->Watched)
    hostMemoryMayMove(Old->Range.intersection({Begin, Size}));
  TheHostHeap.remove(Begin, true);
  void *Result = OMPXRAY_REAL(realloc, void *(void *, size_t))(Object, Size);
  const bool Failed = !Result && Size;
  if (Failed && Old)
    TheHostHeap.add(Begin, Old->Range.Size);
  noteAllocation(Result, Size);
  if (!Old || !Old->Watched)
    return Result;
  const std::uint64_t Kept = Failed                       ? Old->Range.Size
                             : addressOf(Result) == Begin ? Size
                                                          : 0;
  if (Kept)
    TheHostHeap.watch(Begin);
  if (Kept < Old->Range.Size)
    hostMemoryFreed({Begin + Kept, Old->Range.Size - Kept}, "realloc",
                    addressOf(__builtin_return_address(0)));
  hostMemoryMoved(Kept ? 0 : addressOf(Result));
  return Result;
}
