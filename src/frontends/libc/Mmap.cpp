// Wrappers for mapping and unmapping pages. A region counts as one object until
// any part of it changes; after that its extent is unknown.
#include "frontends/libc/Allocator.h"
#include "support/platform/Linux.h"

#include <cstdarg>
#include <sys/mman.h>
#include <unistd.h>

using namespace ompxray;

namespace {

using MapCall = void *(void *, size_t, int, int, int, off_t);

AddressRange pagesOf(const void *Begin, size_t Size) {
  const size_t Page = getpagesize();
  return {addressOf(Begin), (Size + Page - 1) / Page * Page};
}

/// Deallocator is null when the data lives on.
void forget(AddressRange Pages, const char *Deallocator, const void *Caller) {
  if (isInAllocator(addressOf(Caller)))
    return;
  auto Region = TheHostHeap.containing(Pages.Begin);
  for (AddressRange Rest = Pages;
       Region || (Region = TheHostHeap.firstOnPageIn(Rest)); Region.reset()) {
    if (Region->Watched && Deallocator)
      hostMemoryFreed(Pages.intersection(Region->Range), Deallocator,
                      addressOf(Caller));
    TheHostHeap.remove(Region->Range.Begin, false);
    const Address Next =
        std::clamp(pageAround(Region->Range.end()), Rest.Begin, Pages.end());
    Rest = {Next, Pages.end() - Next};
  }
}

void *mapPages(MapCall *Real, const void *Caller, void *Hint, size_t Size,
               int Access, int Flags, int Descriptor, off_t Offset) {
  if (Flags & MAP_FIXED)
    forget(pagesOf(Hint, Size), nullptr, Caller);
  void *Result = Real(Hint, Size, Access, Flags, Descriptor, Offset);
  // A reservation, or a piece put at a chosen address, is part of something
  // else.
  if (Result != MAP_FAILED && !Hint && Access != PROT_NONE &&
      !isInAllocator(addressOf(Caller)))
    noteAllocation(Result, pagesOf(Result, Size).Size, Caller);
  // The stacks of the CPU device's threads, even if another wrapper hides who
  // asks for them.
  if (Result != MAP_FAILED && (Flags & MAP_STACK) &&
      TheHostHeap.isKernelRunning())
    TheHostHeap.markOnDevice(addressOf(Result));
  return Result;
}

} // namespace

OMPXRAY_WRAPPER void *mmap(void *Hint, size_t Size, int Access, int Flags,
                           int Descriptor, off_t Offset) noexcept {
  return mapPages(OMPXRAY_REAL(mmap, MapCall), __builtin_return_address(0),
                  Hint, Size, Access, Flags, Descriptor, Offset);
}

OMPXRAY_WRAPPER void *mmap64(void *Hint, size_t Size, int Access, int Flags,
                             int Descriptor, off64_t Offset) noexcept {
  return mapPages(OMPXRAY_REAL(mmap64, MapCall), __builtin_return_address(0),
                  Hint, Size, Access, Flags, Descriptor, Offset);
}

OMPXRAY_WRAPPER int munmap(void *Begin, size_t Size) noexcept {
  const auto Real = OMPXRAY_REAL(munmap, int(void *, size_t));
  forget(pagesOf(Begin, Size), "munmap", __builtin_return_address(0));
  return Real(Begin, Size);
}

OMPXRAY_WRAPPER void *mremap(void *Begin, size_t OldSize, size_t NewSize,
                             int Flags, ...) noexcept {
  const auto Real =
      OMPXRAY_REAL(mremap, void *(void *, size_t, size_t, int, ...));
  va_list Rest;
  va_start(Rest, Flags);
  void *Destination = Flags & (MREMAP_FIXED | RemapWithoutUnmapping)
                          ? va_arg(Rest, void *)
                          : nullptr;
  va_end(Rest);
  forget(pagesOf(Begin, OldSize), nullptr, __builtin_return_address(0));
  if (Flags & MREMAP_FIXED)
    forget(pagesOf(Destination, NewSize), nullptr, __builtin_return_address(0));
  return Real(Begin, OldSize, NewSize, Flags, Destination);
}
