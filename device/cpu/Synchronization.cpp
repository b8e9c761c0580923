// Barriers, single, masked, locks, critical, reductions and flushes.
#include "Tasks.h"
#include "Waiting.h"

#include <sched.h>

namespace ompxray::cpu {
namespace {

/// The word of an omp_lock_t or an omp_nest_lock_t. Any value without the mark
/// is a free lock, so also one that libomp has set up on the host.
///
///    63    56 55    44 43           10 9       0
///   |  mark  | depth  |     team      | thread |
class Lock {
public:
  explicit Lock(std::uint64_t *Word) : Word(*Word) {}

  /// Returns the new depth, or 0 if it is not free.
  int tryToSet(Thread &Self, bool MayNest) const {
    const std::uint64_t Own = holderFor(Self);
    std::uint64_t Old = Word.load(std::memory_order_relaxed);
    if (!isHeld(Old))
      return Word.compare_exchange_strong(Old, Mark | OneDeeper | Own);
    if (!MayNest || Old % OneDeeper != Own)
      return 0;
    return static_cast<int>(((Word += OneDeeper) - Mark) / OneDeeper);
  }

  void set(Thread &Self, bool MayNest) const {
    // A thread may take a lock again and again to look at what it guards.
    poll(Self, 0);
    waitUntil(Self, [&] {
      if (tryToSet(Self, MayNest))
        return true;
      if (const std::uint64_t Holder = Word % OneDeeper;
          Holder / MaxThreads == holderFor(Self) / MaxThreads &&
          isAtBarrier(Self.team(), Holder % MaxThreads))
        breakBarrier(Self.team());
      return false;
    });
  }

  int test(Thread &Self, bool MayNest) const {
    const int Depth = tryToSet(Self, MayNest);
    if (!Depth)
      giveWay(Self);
    else if (!MayNest)
      poll(Self, 0);
    return Depth;
  }

  void unset() const {
    const std::uint64_t Old = Word.load(std::memory_order_relaxed);
    Word.store(isHeld(Old) && Old - Mark >= 2 * OneDeeper ? Old - OneDeeper : 0,
               std::memory_order_release);
  }

private:
  static constexpr std::uint64_t OneDeeper = 1ULL << 44, Mark = 0x5cULL << 56;

  static bool isHeld(std::uint64_t Value) { return Value >> 56 == Mark >> 56; }
  static std::uint64_t holderFor(Thread &Self) {
    return (Self.team().Identity * MaxThreads + Self.outermost().Number) %
           OneDeeper;
  }

  std::atomic_ref<std::uint64_t> Word;
};

/// A kmp_critical_name has 32 bytes, which are aligned to 4.
Lock lockIn(char *Name) {
  const std::size_t Padding =
      -reinterpret_cast<std::uintptr_t>(Name) % sizeof(std::uint64_t);
  return Lock(reinterpret_cast<std::uint64_t *>(Name + Padding));
}

/// clang's threads combine into their team's copy, and flang's straight into
/// the original.
bool combinesForAllTeams(Thread &Self) {
  return Self.team().Count > 1 && (!Self.In.Level || Self.In.FlangArguments);
}

bool isInDistribute(const Thread *Self) {
  return Self && (Self->Distributes || isInDistribute(Self->In.Parent));
}

} // namespace

OMPXRAY_ENTRY(void, __kmpc_barrier, const Ident *Where) {
  Thread &Self = self();
  finishTasksOf(Self);
  waitAtBarrier(Self, Where);
}

// As on a GPU, cancellation is never enabled.
OMPXRAY_ENTRY(int, __kmpc_cancel_barrier, const Ident *Where) {
  __kmpc_barrier(Where);
  return 0;
}
OMPXRAY_ENTRY(int, __kmpc_cancel) { return 0; }
OMPXRAY_ENTRY(int, __kmpc_cancellationpoint) { return 0; }

OMPXRAY_ENTRY(int, __kmpc_single) {
  Thread &Self = self();
  if (++Self.Singles <= Self.In.Singles)
    return 0;
  Self.In.Singles = Self.Singles;
  return 1;
}
OMPXRAY_ENTRY(void, __kmpc_end_single) {}

OMPXRAY_ENTRY(void, __kmpc_copyprivate, const Ident *Where, GlobalThread,
              std::size_t, void *Variables, void (*Copy)(void *, void *),
              std::int32_t RanSingle) {
  Thread &Self = self();
  if (RanSingle)
    Self.In.CopiedPrivates = Variables;
  waitAtBarrier(Self, Where);
  if (!RanSingle)
    Copy(Variables, Self.In.CopiedPrivates);
  waitAtBarrier(Self, Where);
}

OMPXRAY_ENTRY(int, __kmpc_master) { return self().Number == 0; }
OMPXRAY_ENTRY(void, __kmpc_end_master) {}
OMPXRAY_ENTRY(int, __kmpc_masked, const Ident *, GlobalThread,
              std::uint32_t Filter) {
  return self().Number == Filter;
}
OMPXRAY_ENTRY(void, __kmpc_end_masked) {}

OMPXRAY_ENTRY(void, __kmpc_critical, const Ident *, GlobalThread, char *Name) {
  lockIn(Name).set(self(), false);
}
OMPXRAY_ALIAS(__kmpc_critical_with_hint, __kmpc_critical);
OMPXRAY_ENTRY(void, __kmpc_end_critical, const Ident *, GlobalThread,
              char *Name) {
  lockIn(Name).unset();
}

/// 1 has the caller combine its own copy. Teams do so in order, so that sums
/// are rounded alike in each run.
OMPXRAY_ENTRY(int, __kmpc_reduce, const Ident *, GlobalThread, std::int32_t,
              std::size_t, void *, void *, char *Name) {
  Thread &Self = self();
  if (!combinesForAllTeams(Self))
    return 1;
  const Team &Own = Self.team();
  while (!isInDistribute(&Self) && !Own.Of->isOldest(Own.Number)) {
    takeTurns(Self);
    if (!Self.Number)
      sched_yield();
  }
  waitUntil(Self, [&] { return lockIn(Name).tryToSet(Self, true); });
  return 1;
}
OMPXRAY_ALIAS(__kmpc_reduce_nowait, __kmpc_reduce);

/// Compilers add a barrier of their own where one is needed.
OMPXRAY_ENTRY(void, __kmpc_end_reduce, const Ident *, GlobalThread,
              char *Name) {
  if (combinesForAllTeams(self()))
    lockIn(Name).unset();
}
OMPXRAY_ALIAS(__kmpc_end_reduce_nowait, __kmpc_end_reduce);

OMPXRAY_ENTRY(void, __kmpc_flush) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  poll(self(), 0);
}

/// The pass calls it after each read that a loop may be waiting on.
OMPXRAY_ENTRY(void, __ompxray_poll, std::uint64_t Address,
              std::uint64_t Value) {
  poll(self(), Address * 0x10001 + Value);
}

#define OMPXRAY_LOCK_ROUTINE(Result, Name, Work)                               \
  OMPXRAY_ENTRY(Result, Name, std::uint64_t *Word) { Work; }                   \
  OMPXRAY_ALIAS(Name##_, Name)

#define OMPXRAY_LOCK_ROUTINES(Kind, MayNest)                                   \
  OMPXRAY_LOCK_ROUTINE(void, omp_init_##Kind, *Word = 0);                      \
  OMPXRAY_ALIAS(omp_init_##Kind##_with_hint, omp_init_##Kind);                 \
  OMPXRAY_LOCK_ROUTINE(void, omp_destroy_##Kind, *Word = 0);                   \
  OMPXRAY_LOCK_ROUTINE(void, omp_set_##Kind, Lock(Word).set(self(), MayNest)); \
  OMPXRAY_LOCK_ROUTINE(void, omp_unset_##Kind, Lock(Word).unset());            \
  OMPXRAY_LOCK_ROUTINE(int, omp_test_##Kind,                                   \
                       return Lock(Word).test(self(), MayNest))

OMPXRAY_LOCK_ROUTINES(lock, false);
OMPXRAY_LOCK_ROUTINES(nest_lock, true);

} // namespace ompxray::cpu
