// The allocator that our wrappers hide, and what they all do around it.
#pragma once

#include "findings/Skip.h"
#include "model/HostHeap.h"
#include "support/SignalDelay.h"

namespace ompxray {

enum class Routine : std::uint8_t {
#define OMPXRAY_ENTRY_POINT(Name) Real##Name,
#include "frontends/libc/EntryPoints.def"
  Count
};

extern std::array<std::atomic<void *>, static_cast<std::size_t>(Routine::Count)>
    RealRoutines;

/// Null while the lookup itself is allocating, and for new and delete in a
/// program that started with no C++ library.
[[gnu::cold, gnu::noinline]] void *findRealRoutine(Routine Wanted);

/// Also searches the libraries that have been loaded since.
void *findLaterRoutine(Routine Wanted);

template <class Function> Function *realRoutine(Routine Wanted) {
  void *Known = RealRoutines[static_cast<std::size_t>(Wanted)].load(
      std::memory_order_relaxed);
  return reinterpret_cast<Function *>(Known ? Known : findRealRoutine(Wanted));
}

/// The program's operator new and delete are libstdc++'s, which only call
/// malloc and free, or there are none. So our wrappers can leave them out.
extern bool NewIsMalloc;

/// Whether Code is in the allocator's library. What that maps, it carves up.
bool isInAllocator(Address Code);

/// Caller is the return address of the wrapper.
[[gnu::always_inline]] inline void *
noteAllocation(void *Object, std::size_t Size,
               const void *Caller = __builtin_return_address(0)) {
  TheHostHeap.add(addressOf(Object), Size);
  TheHostHeap.noteAllocator(addressOf(Object), Size, addressOf(Caller));
  if (TheHostHeap.isKernelRunning() &&
      TheHostHeap.isKernelCode(addressOf(Caller))) [[unlikely]]
    TheHostHeap.markOnDevice(addressOf(Object));
  return Object;
}

/// libomp carves tasks from pools, which kernels on the CPU device rightly use.
inline constexpr std::size_t SmallestLibompPool = 1 << 16;
[[gnu::noinline]] void noteIfLibompPool(Address Object, Address Caller);

/// For when TheHostHeap is off.
SkipReason whyHostObjectsAreOff();

/// The program is about to free all or part of a watched heap object. Safe in
/// any context: it does nothing if the thread was interrupted inside ompxray.
void hostMemoryFreed(AddressRange Freed, const char *Deallocator,
                     Address Caller) noexcept;
/// Before and after realloc, for a watched object: see HostMoveBegin.
void hostMemoryMayMove(AddressRange Kept) noexcept;
void hostMemoryMoved(Address Into) noexcept;

[[gnu::noinline]] void noteWatchedFree(Address Object, const char *Deallocator,
                                       Address Caller);

inline void noteFree(const void *Object, const char *Deallocator,
                     const void *Caller) {
  if (!TheHostHeap.removeUnlessWatched(addressOf(Object))) [[unlikely]]
    noteWatchedFree(addressOf(Object), Deallocator, addressOf(Caller));
}

} // namespace ompxray

#define OMPXRAY_REAL(Name, ...)                                                \
  ompxray::realRoutine<__VA_ARGS__>(ompxray::Routine::Real##Name)
#define OMPXRAY_WRAPPER extern "C" [[gnu::visibility("default")]]
