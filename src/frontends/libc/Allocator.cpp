#include "frontends/libc/Allocator.h"

#include "options/Options.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/NextSymbol.h"
#include "symbols/CallStack.h"

#include <dlfcn.h>

// NOLINTNEXTLINE: the sanitizers' name
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*)(const volatile void *, std::size_t),
    void (*)(const volatile void *));

namespace ompxray {
namespace {

constexpr std::array Names{
#define OMPXRAY_ENTRY_POINT(Name) #Name,
#include "frontends/libc/EntryPoints.def"
};

std::atomic<Address> AllocatorBegin = 0, AllocatorSize = 0;
SkipReason WhyOff = SkipReason::NoHeapShadow;

/// malloc's caller lies some frames above a hook. What libomp allocates for a
/// kernel is the kernel's, so libomp's frames do not count.
/// Guess: the caller is within nine frames. If it lies deeper, a kernel's
/// allocation is taken for host memory.
void noteHookedCaller(Address Object, std::size_t Size) {
  constexpr std::size_t FramesToCaller = 9;
  // Taking the stack allocates.
  [[gnu::tls_model("initial-exec")]] static thread_local bool IsBusy = false;
  if (std::exchange(IsBusy, true))
    return;
  std::size_t Depth = 0;
  for (const Address Caller : currentStack()) {
    if (TheHostHeap.isKernelCode(Caller))
      TheHostHeap.markOnDevice(Object);
    else if (Size >= SmallestLibompPool)
      noteIfLibompPool(Object, Caller);
    if (!TheHostHeap.isLibompCode(Caller) && ++Depth == FramesToCaller)
      break;
  }
  IsBusy = false;
}

/// A sanitizer's malloc is in the executable, ahead of ours, but offers hooks.
bool hookSanitizer() {
  return __sanitizer_install_malloc_and_free_hooks &&
         __sanitizer_install_malloc_and_free_hooks(
             [](const volatile void *Object, std::size_t Size) {
               noteAllocation(const_cast<void *>(Object), Size);
               if (Size >= SmallestLibompPool || TheHostHeap.isKernelRunning())
                 noteHookedCaller(addressOf(const_cast<void *>(Object)), Size);
             },
             [](const volatile void *Object) {
               noteFree(const_cast<void *>(Object), "free",
                        __builtin_return_address(0));
             }) != 0;
}

bool comesFirst(const char *Name) {
  void *First = dlsym(RTLD_DEFAULT, Name);
  const auto Segment = findLoadedSegment(addressOf(First));
  return Segment && Segment->Path == ownObjectPath();
}

bool newIsMalloc() {
  const auto Real =
      findLoadedSegment(addressOf(findRealRoutine(Routine::Real_Znwm)));
  return (!Real || std::string_view(Real->Path).find("/libstdc++.so") !=
                       std::string_view::npos) &&
         std::ranges::all_of(Names, comesFirst);
}

[[gnu::constructor]] void chooseHostObjects() {
  runGuarded([] {
    findRealRoutine(Routine::Realmalloc);
    NewIsMalloc = newIsMalloc();
    TheHostHeap.findLibomp();
    if (!optionsFromEnvironment().HostObjects)
      WhyOff = SkipReason::HostObjectsOff;
    else if (!hookSanitizer() && !comesFirst("calloc"))
      WhyOff = SkipReason::OwnAllocator;
    else
      return;
    TheHostHeap.turnOff();
  });
}

} // namespace

constinit bool NewIsMalloc = false;
constinit std::array<std::atomic<void *>, Names.size()> RealRoutines{};

// All at once, so that no later call, from a signal handler or from inside the
// allocator, has to enter the loader.
void *findRealRoutine(Routine Wanted) {
  [[gnu::tls_model(
      "initial-exec")]] static thread_local volatile bool Searching = false;
  if (Searching)
    return nullptr;
  static constinit std::atomic<bool> HasSearched = false;
  if (HasSearched)
    return RealRoutines[static_cast<std::size_t>(Wanted)];
  Searching = true;
  const int SavedError = errno;
  for (std::size_t Index = 0; Index < Names.size(); ++Index)
    RealRoutines[Index] = dlsym(RTLD_NEXT, Names[Index]);
  if (const auto Code = findLoadedSegment(addressOf(RealRoutines[0]))) {
    AllocatorBegin = Code->Range.Begin;
    AllocatorSize = Code->Range.Size;
  }
  dlerror(); // The program must not find our failures there.
  errno = SavedError;
  HasSearched = true;
  Searching = false;
  return RealRoutines[static_cast<std::size_t>(Wanted)];
}

void *findLaterRoutine(Routine Wanted) {
  return findNextSymbol(Names[static_cast<std::size_t>(Wanted)]);
}

bool isInAllocator(Address Code) {
  return AddressRange{AllocatorBegin, AllocatorSize}.contains(Code);
}

void noteIfLibompPool(Address Object, Address Caller) {
  if (TheHostHeap.isLibompCode(Caller))
    TheHostHeap.markOnDevice(Object);
}

void noteWatchedFree(Address Object, const char *Deallocator, Address Caller) {
  if (const auto Freed = TheHostHeap.startingAt(Object))
    hostMemoryFreed(Freed->Range, Deallocator, Caller);
  TheHostHeap.remove(Object, true);
}

SkipReason whyHostObjectsAreOff() { return WhyOff; }

void hostMemoryFreed(AddressRange Freed, const char *Deallocator,
                     Address Caller) noexcept {
  State *Run = stateIfStarted();
  if (Run && Run->isTracking() && !HoldsOwnLock)
    runGuarded([&] {
      publish(
          HostFree{Freed, Deallocator, Caller,
                   !Run->Report.sawLaunch() && Run->Report.isForkedChild()});
    });
}

void hostMemoryMayMove(AddressRange Kept) noexcept {
  if (State *Run = stateIfStarted(); Run && Run->isTracking() && !HoldsOwnLock)
    runGuarded([Kept] { publish(HostMoveBegin{Kept}); });
}

void hostMemoryMoved(Address Into) noexcept {
  if (State *Run = stateIfStarted(); Run && Run->isTracking() && !HoldsOwnLock)
    runGuarded([Into] { publish(HostMoveEnd{Into}); });
}

} // namespace ompxray
