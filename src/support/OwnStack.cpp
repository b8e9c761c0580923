#include "support/OwnStack.h"

#include "support/platform/Processor.h"

#include <cerrno>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

// NOLINTBEGIN: the sanitizers' names
extern "C" [[gnu::weak]] void
__sanitizer_start_switch_fiber(void **, const void *, std::size_t);
extern "C" [[gnu::weak]] void
__sanitizer_finish_switch_fiber(void *, const void **, std::size_t *);
// NOLINTEND

namespace ompxray {
namespace {

/// libdw takes about 200 KiB. Each thread's stack counts against ulimit -v.
constexpr std::size_t StackSize = 1 << 20, GuardSize = 64 << 10;

/// Lies just above a stack.
struct alignas(16) StackHeader {
  StackHeader *NextIdle = nullptr;

  AddressRange range() const {
    return {addressOf(this + 1) - StackSize, StackSize - sizeof *this};
  }
};

struct StackSwitch {
  AddressRange Own;
  Address ProgramsPointer = 0;
  /// Known only under AddressSanitizer, which alone needs it.
  AddressRange Programs;
};

/// A thread needs a further stack when a callback or a signal handler calls us
/// while the first is in use.
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local StackHeader *IdleStacks = nullptr;
[[gnu::tls_model("initial-exec")]] constinit thread_local StackSwitch Latest;

void unmapIdleStacks(void *) {
  while (const StackHeader *Idle = IdleStacks) {
    IdleStacks = Idle->NextIdle;
    munmap(pointerTo(Idle->range().Begin - GuardSize), GuardSize + StackSize);
  }
}

/// Null without memory. The heap is left alone, since it may be damaged, or be
/// the program's own code.
[[gnu::cold, gnu::noinline]] StackHeader *mapStack() {
  static const pthread_key_t AtThreadEnd = [] {
    pthread_key_t Key{};
    pthread_key_create(&Key, unmapIdleStacks);
    return Key;
  }();
  const int SavedError = errno;
  StackHeader *New = nullptr;
  if (void *Guard =
          mmap(nullptr, GuardSize + StackSize, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
      Guard != MAP_FAILED) {
    const Address Lowest = addressOf(Guard) + GuardSize;
    madvise(pointerTo(Lowest), StackSize, MADV_NOHUGEPAGE);
    if (mprotect(pointerTo(Lowest), StackSize, PROT_READ | PROT_WRITE) == 0) {
      New = pointerTo<StackHeader>(Lowest + StackSize) - 1;
      pthread_setspecific(AtThreadEnd, New);
    } else {
      munmap(Guard, GuardSize + StackSize);
    }
  }
  errno = SavedError;
  return New;
}

/// Tells AddressSanitizer, if the process has it, which stack the thread is on.
/// Returns the one that it knew.
AddressRange announceStack(AddressRange New) {
  if (!__sanitizer_start_switch_fiber)
    return {};
  void *FakeFrames = nullptr;
  const void *Lowest = nullptr;
  std::size_t Size = 0;
  __sanitizer_start_switch_fiber(&FakeFrames, pointerTo(New.Begin), New.Size);
  __sanitizer_finish_switch_fiber(FakeFrames, &Lowest, &Size);
  return {addressOf(Lowest), Size};
}

/// One call on another stack, which may end in an exception.
class SwitchedCall {
public:
  /// Taken is null for a call on the program's stack.
  SwitchedCall(void (*Run)(void *), void *Data, StackHeader *Taken)
      : Run(Run), Data(Data), Taken(Taken),
        Left(announceStack(Taken ? Taken->range() : Outer.Programs)) {}
  SwitchedCall(const SwitchedCall &) = delete;

  ~SwitchedCall() {
    Latest = Outer;
    announceStack(Left);
    if (Taken)
      Taken->NextIdle = std::exchange(IdleStacks, Taken);
  }

  void run() {
    callOnStack(this, arrive, Taken ? addressOf(Taken) : Outer.ProgramsPointer);
  }

private:
  static void arrive(void *Itself, Address From) {
    const SwitchedCall &Call = *static_cast<SwitchedCall *>(Itself);
    Latest = Call.Taken ? StackSwitch{Call.Taken->range(), From, Call.Left}
                        : StackSwitch{};
    Call.Run(Call.Data);
  }

  void (*Run)(void *);
  void *Data;
  StackHeader *Taken;
  StackSwitch Outer = Latest;
  AddressRange Left;
};

/// Judged by the stack pointer, since a signal can take the thread elsewhere.
bool isOnOwnStack() {
  return Latest.Own.contains(addressOf(__builtin_frame_address(0)));
}

} // namespace

void runOnOwnStack(void (*Run)(void *), void *Data) {
  if (isOnOwnStack())
    return Run(Data);
  StackHeader *Taken = IdleStacks;
  if (Taken)
    IdleStacks = Taken->NextIdle;
  else
    Taken = mapStack();
  if (Taken)
    SwitchedCall(Run, Data, Taken).run();
  else
    Run(Data);
}

void runOnProgramStack(void (*Run)(void *), void *Data) {
  if (isOnOwnStack())
    SwitchedCall(Run, Data, nullptr).run();
  else
    Run(Data);
}

AddressRange ownStack() { return isOnOwnStack() ? Latest.Own : AddressRange{}; }

Address programStackPointer() {
  return isOnOwnStack() ? Latest.ProgramsPointer
                        : addressOf(__builtin_frame_address(0));
}

} // namespace ompxray
