// The memory that the crash report allocates. The program's heap may be damaged
// by then, and the thread that crashed may hold the allocator's lock.
//
// At the first crash, these routines take the place of the allocator's behind
// our wrappers, so that they cost nothing before. They stay, since the
// program's own handler may resume it, and our blocks be freed later.
#include "frontends/libc/Allocator.h"
#include "runtime/CrashHandler.h"

#include <cstring>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {
namespace {

constinit AddressRange Spare;
/// Only one thread reports a crash at a time.
constinit Address SpareInUseUpTo = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool UsesSpare =
    false;

constinit std::array<void *, std::tuple_size_v<decltype(RealRoutines)>>
    ProgramsRoutines{};

template <class... Parameters>
void *allocateForProgram(Routine Which, Parameters... Values) {
  return reinterpret_cast<void *(*)(Parameters...)>(
      ProgramsRoutines[static_cast<std::size_t>(Which)])(Values...);
}

std::size_t &sizeOfSpareBlock(Address Block) {
  return pointerTo<std::size_t>(Block)[-1];
}

/// No block is used twice, so each holds zeros.
void *allocateSpare(std::size_t Size, std::size_t Alignment = 0) {
  Alignment = std::max(Alignment, alignof(std::max_align_t));
  const Address Block =
      (SpareInUseUpTo + sizeof Size + Alignment - 1) / Alignment * Alignment;
  if (!Spare.contains(AddressRange{Block, Size}))
    return nullptr;
  sizeOfSpareBlock(Block) = Size;
  SpareInUseUpTo = Block + Size;
  return pointerTo(Block);
}

void *spareMalloc(std::size_t Size) {
  return UsesSpare ? allocateSpare(Size)
                   : allocateForProgram(Routine::Realmalloc, Size);
}

void *spareCalloc(std::size_t Count, std::size_t Size) {
  if (!UsesSpare)
    return allocateForProgram(Routine::Realcalloc, Count, Size);
  return __builtin_mul_overflow(Count, Size, &Size) ? nullptr
                                                    : allocateSpare(Size);
}

void *spareAlignedAlloc(std::size_t Alignment, std::size_t Size) {
  return UsesSpare
             ? allocateSpare(Size, Alignment)
             : allocateForProgram(Routine::Realaligned_alloc, Alignment, Size);
}

void *spareRealloc(void *Old, std::size_t Size) {
  const bool IsSpare = Spare.contains(addressOf(Old));
  if (!UsesSpare && !IsSpare)
    return allocateForProgram(Routine::Realrealloc, Old, Size);
  void *New = spareMalloc(Size);
  if (New && Old)
    std::memcpy(New, Old,
                std::min(Size, IsSpare ? sizeOfSpareBlock(addressOf(Old))
                                       : malloc_usable_size(Old)));
  return New;
}

void spareFree(void *Block) {
  if (!UsesSpare && !Spare.contains(addressOf(Block)))
    reinterpret_cast<void (*)(void *)>(
        ProgramsRoutines[static_cast<std::size_t>(Routine::Realfree)])(Block);
}

template <class Function> void replaceRoutine(Routine Which, Function *With) {
  const auto Index = static_cast<std::size_t>(Which);
  ProgramsRoutines[Index] = RealRoutines[Index];
  RealRoutines[Index] = reinterpret_cast<void *>(With);
}

/// Takes as much address space as a limit on that allows, up to 1 GiB.
void openSpareHeap() {
  for (std::size_t Size = 1 << 30; !Spare.Size && Size >= 1 << 20; Size /= 2)
    // The system call, since we wrap mmap.
    if (const Address Begin =
            syscall(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        pointerTo(Begin) != MAP_FAILED)
      Spare = {Begin, Size};
  if (!Spare.Size)
    return;
  SpareInUseUpTo = Spare.Begin;
  replaceRoutine(Routine::Realfree, spareFree);
  replaceRoutine(Routine::Realrealloc, spareRealloc);
  replaceRoutine(Routine::Realmalloc, spareMalloc);
  replaceRoutine(Routine::Realcalloc, spareCalloc);
  replaceRoutine(Routine::Realaligned_alloc, spareAlignedAlloc);
}

[[gnu::constructor]] void offerSpareHeap() {
  UseSpareHeap = [](bool Use) {
    if (!Spare.Size)
      openSpareHeap();
    UsesSpare = Use;
  };
}

} // namespace
} // namespace ompxray
