#include "model/HostHeap.h"

#include "support/LoadedObjects.h"
#include "support/platform/Linux.h"

#include <algorithm>
#include <cerrno>
#include <dlfcn.h>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {

constinit HostHeap TheHostHeap;

void HostHeap::addSlowly(Address Begin, std::uint64_t Size) {
  if (!Begin || Begin % Granule != 0 || Begin >> AddressBits || !isOn())
    return;
  if (!regionOf(Begin)) {
    // The system call, since mmap is one of the functions that we wrap.
    const int SavedError = errno;
    auto *New = pointerTo<Region>(
        syscall(SYS_mmap, nullptr, sizeof(Region), PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    errno = SavedError;
    // Without this region, its objects would be taken for their neighbours.
    if (New == MAP_FAILED)
      return turnOff();
    if (Region *None = nullptr; !std::atomic_ref(Regions[Begin >> RegionBits])
                                     .compare_exchange_strong(None, New))
      syscall(SYS_munmap, New, sizeof(Region));
  }
  Cell *First = cellAt(Begin);
  if (Size >= SizeMask)
    for (unsigned Part = 0; Part < 3; ++Part)
      store(First + 1 + Part, (Size >> (14 * Part)) & 0x3fff);
  // Another thread may come across the object, and must find its size.
  std::atomic_thread_fence(std::memory_order_release);
  store(First, Live | NewState | std::min<std::uint64_t>(Size, SizeMask));
  if (Size >= Large)
    store(&regionOf(Begin)->LargeStarts[Begin % RegionSize / Large],
          Begin % Large / Granule + 1);
}

// The regions stay mapped, since other threads may be using them.
void HostHeap::turnOff() {
  Off = true;
  for (Region *&Listed : Regions)
    if (std::atomic_ref(Listed).load(std::memory_order_relaxed))
      std::atomic_ref(Listed).store(nullptr);
}

void HostHeap::remove(Address Begin, bool Remember) {
  if (startingAt(Begin))
    store(cellAt(Begin), Remember ? Freed : 0);
}

void HostHeap::set(Address Begin, unsigned Bit) {
  if (startingAt(Begin) && (load(cellAt(Begin)) & Bit) == 0)
    cellAt(Begin)->fetch_or(Bit, std::memory_order_relaxed);
}

// Callers hold the lock of the tables; readers of KernelCode hold none.
void HostHeap::addKernelCode(AddressRange Code) {
  if (const std::size_t Count = KernelCodeCount;
      Count < KernelCode.size() && !isKernelCode(Code.Begin)) {
    KernelCode[Count] = Code;
    KernelCodeCount = Count + 1;
  }
}

void HostHeap::findLibomp() {
  if (const auto Code = findLoadedSegment(
          addressOf(dlsym(RTLD_DEFAULT, "__kmpc_fork_call")))) {
    LibompBegin = Code->Range.Begin;
    LibompSize = Code->Range.Size;
    LibompInvoker = addressOf(dlsym(RTLD_DEFAULT, "__kmp_invoke_microtask"));
  }
}

bool HostHeap::isKernelCode(Address Instruction) const {
  return std::ranges::any_of(
      std::span(KernelCode).first(KernelCodeCount),
      [Instruction](AddressRange Code) { return Code.contains(Instruction); });
}

std::optional<HeapObject> HostHeap::startingAt(Address Begin) const {
  const Cell *First = cellAt(Begin);
  const unsigned State = First ? load(First) : 0;
  if ((State & Live) == 0 || Begin % Granule != 0 || Begin >> AddressBits ||
      !isOn())
    return std::nullopt;
  std::uint64_t Size = State & SizeMask;
  if (Size == SizeMask) {
    std::atomic_thread_fence(std::memory_order_acquire);
    Size = 0;
    for (unsigned Part = 0; Part < 3; ++Part)
      Size |= std::uint64_t{load(First + 1 + Part)} << (14 * Part);
  }
  return HeapObject{{Begin, Size},
                    (State & WatchedBit) != 0,
                    (State & OnDeviceBit) != 0,
                    (State & OfRuntimeBit) != 0};
}

Address HostHeap::allocatorOf(Address Begin) const {
  const auto Object = startingAt(Begin);
  Address Caller = 0;
  if (Object && Object->Range.Size >= SmallestWithAllocator)
    for (unsigned Part = 0; Part < AllocatorCells; ++Part)
      Caller |= Address{load(cellAt(Begin) + FirstAllocatorCell + Part)}
                << (14 * Part);
  return Caller;
}

std::optional<HeapObject> HostHeap::largeObjectBefore(Address Inside) const {
  const Address Lowest = Inside > SearchLimit ? Inside - SearchLimit : 0;
  for (Address End = Inside - Inside % Large + Large; End > Lowest;) {
    const Address RegionBegin = (End - 1) & ~(RegionSize - 1);
    if (const Region *Around = regionOf(RegionBegin))
      for (; End > RegionBegin; End -= Large)
        if (const unsigned Start =
                load(&Around->LargeStarts[(End - 1) % RegionSize / Large]))
          if (const auto Object =
                  startingAt(End - Large + Address{Start - 1} * Granule);
              Object && Object->Range.Begin <= Inside)
            return Object;
    End = RegionBegin;
  }
  return std::nullopt;
}

std::optional<HeapObject> HostHeap::containing(Address Inside) const {
  if (Inside >> AddressBits || Inside < Large || !isOn())
    return std::nullopt;
  // Objects do not nest, so only the nearest start can be the one.
  std::optional<HeapObject> Nearest;
  for (Address At = Inside - Inside % Granule; !Nearest && Inside - At < Large;
       At -= Granule)
    if (const Cell *Here = cellAt(At); Here && (load(Here) & Live) != 0)
      Nearest = startingAt(At);
  if (!Nearest)
    Nearest = largeObjectBefore(Inside);
  return Nearest && (Nearest->Range.contains(Inside) ||
                     Nearest->Range.Begin == Inside)
             ? Nearest
             : std::nullopt;
}

std::optional<HeapObject> HostHeap::firstOnPageIn(AddressRange Range) const {
  for (Address At = Range.Begin; Range.contains(At) && !(At >> AddressBits);) {
    if (const auto Object = startingAt(At))
      return Object;
    At = regionOf(At) ? At + SmallestPage : (At | (RegionSize - 1)) + 1;
  }
  return std::nullopt;
}

bool HostHeap::wasFreed(Address Begin) const {
  const Cell *First = cellAt(Begin);
  return First && load(First) == Freed && Begin % Granule == 0 && isOn() &&
         !containing(Begin);
}

} // namespace ompxray
