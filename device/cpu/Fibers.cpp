#include "Fibers.h"

#include "Contexts.h"
#include "PerCore.h"

#include <atomic>
#include <sys/mman.h>

namespace ompxray::cpu {
namespace {

/// Each guard splits a mapping, and Linux allows a process about 65,000.
std::atomic<int> GuardsLeft = 16384;

class Stacks {
public:
  Stacks() = default;
  Stacks(const Stacks &) = delete;
  ~Stacks() { release(); }

  /// Stacks are asked for in order, from 0 to below Count.
  char *topOf(std::uint32_t Index, std::uint32_t Count) {
    if (Count > Capacity)
      reserve(Count);
    char *Lowest = Slab + Index * Size;
    if (Index == Guarded && GuardsLeft > 0) {
      --GuardsLeft;
      ++Guarded;
      mprotect(Lowest, GuardSize, PROT_NONE);
    }
    // Equal offsets would all fall into the same sets of the cache.
    return Lowest + Size - std::size_t{Index % 64} * 576;
  }

private:
  static constexpr std::size_t GuardSize = 64 << 10;

  void reserve(std::uint32_t Count) {
    release();
    Size = (kmp_get_stacksize_s() / GuardSize + 2) * GuardSize;
    void *New =
        mmap(nullptr, Count * Size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (New == MAP_FAILED)
      giveUp("has no memory for its threads' stacks; lower OMP_STACKSIZE");
    madvise(New, Count * Size, MADV_NOHUGEPAGE);
    Slab = static_cast<char *>(New);
    Capacity = Count;
  }

  void release() {
    if (Slab)
      munmap(Slab, Capacity * Size);
    GuardsLeft += static_cast<int>(Guarded);
    Guarded = 0;
  }

  char *Slab = nullptr;
  std::size_t Size = 0;
  std::uint32_t Capacity = 0, Guarded = 0;
};

[[gnu::destructor]] void withdrawStacks() { PerCore<Stacks>::withdraw(); }

} // namespace

void Fibers::runAll() {
  runUnstarted();
  if (!Ready.isEmpty())
    switchAway(&Joining);
}

void Fibers::suspend(Waiter &Self) {
  if (Started == Count && Ready.front() == &Self)
    Ready.pop();
  else
    switchAway(&Self);
}

void Fibers::switchAway(Waiter *Self) {
  void *Discarded = nullptr;
  void *&Saved = Self ? Self->Context : Discarded;
  if (Started == Count)
    return resumeContext(Saved,
                         (Ready.isEmpty() ? Joining : Ready.pop()).Context);
  startContext(
      Saved, PerCore<Stacks>::get().topOf(StacksInUse++, Count - 1),
      [](void *All) {
        static_cast<Fibers *>(All)->runUnstarted();
        static_cast<Fibers *>(All)->switchAway(nullptr);
      },
      this);
}

} // namespace ompxray::cpu
