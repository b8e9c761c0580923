#include "Fibers.h"

#include "PerCore.h"

#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <sys/mman.h>

namespace ompxray::cpu {
namespace {

// Boost's fiber class is built on these, but also needs the C++ library.
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

/// Each guard splits a mapping, and Linux allows a process about 65,000.
std::atomic<int> GuardsLeft = 16384;

class Stacks {
public:
  Stacks() = default;
  Stacks(const Stacks &) = delete;
  ~Stacks() { release(); }

  /// Stacks are asked for in order, from 0 to below Count.
  void *startOn(std::uint32_t Index, std::uint32_t Count,
                void (*Entry)(transfer_t)) {
    if (Count > Capacity)
      reserve(Count);
    char *Lowest = Slab + Index * Size;
    if (Index == Guarded && GuardsLeft > 0) {
      --GuardsLeft;
      ++Guarded;
      mprotect(Lowest, GuardSize, PROT_NONE);
    }
    // Equal offsets would all fall into the same sets of the cache.
    const std::size_t Usable = Size - std::size_t{Index % 64} * 576;
    return make_fcontext(Lowest + Usable, Usable - GuardSize, Entry);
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

struct FiberEntry {
  /// Whoever gains control keeps the context of the one that has lost it.
  static Fibers &arrive(transfer_t From) {
    Fibers &All = *static_cast<Fibers *>(From.data);
    if (All.Leaving)
      All.Leaving->Context = From.fctx;
    return All;
  }

  static void run(transfer_t From) {
    Fibers &All = arrive(From);
    All.runUnstarted();
    All.switchAway(nullptr);
  }
};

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
  void *Next = Joining.Context;
  if (Started < Count)
    Next = PerCore<Stacks>::get().startOn(StacksInUse++, Count - 1,
                                          FiberEntry::run);
  else if (!Ready.isEmpty())
    Next = Ready.pop().Context;
  Leaving = Self;
  FiberEntry::arrive(jump_fcontext(Next, this));
}

} // namespace ompxray::cpu
