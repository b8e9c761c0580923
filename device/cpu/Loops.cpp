#include "Loops.h"

#include "Waiting.h"

#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace ompxray::cpu {

/// What the threads of a region share about a loop that is dispatched, or that
/// has doacross dependences. Those have their dimensions behind it, and then a
/// byte for each iteration.
struct SharedLoop {
  SharedLoop *Next = nullptr;
  /// Counts such loops of the region.
  std::uint64_t Ordinal = 0;
  std::uint32_t Left = 0;

  std::uint64_t First = 0, Trips = 0, Chunk = 0;
  bool IsStatic = false;
  std::uint64_t NextChunk = 0, NextOrdered = 0;
  std::size_t Dimensions = 0;
};

namespace {

/// libomp's sched_type, without its modifiers.
enum class Schedule : std::uint8_t {
  StaticChunked = 33,
  Static = 34,
  OrderedStaticChunked = 65,
  OrderedStatic = 66,
  DistributeChunked = 91,
  Distribute = 92,
};

Schedule scheduleOf(std::int32_t Kind) {
  return static_cast<Schedule>(Kind & 0xff);
}

/// Compilers count a loop's iterations in steps of 1.
template <class Counter> std::uint64_t tripsOf(Counter Lower, Counter Upper) {
  using Unsigned = std::make_unsigned_t<Counter>;
  return Upper < Lower ? 0
                       : std::uint64_t{static_cast<Unsigned>(Upper) -
                                       static_cast<Unsigned>(Lower)} +
                             1;
}

template <class Counter, class Step>
void beginStatic(const Ident &Where, Schedule Kind, std::int32_t &IsLast,
                 Counter &Lower, Counter &Upper, Step &Stride, Step Given) {
  const Thread &Self = self();
  const std::uint64_t Trips = tripsOf(Lower, Upper);
  IsLast = 0;
  Stride = 1;
  if (!Trips)
    return;
  const bool IsOfTeams =
      Kind == Schedule::Distribute || Kind == Schedule::DistributeChunked;
  const bool TakesTurns = Where.Hints & layout::TakesTurns;
  std::uint64_t Chunk = std::max<Step>(Given, 1);
  if (Kind == Schedule::Static || Kind == Schedule::Distribute)
    Chunk = !TakesTurns ? 0 : IsOfTeams ? Self.team().UsualThreads : 1;
  const Share Own =
      IsOfTeams ? shareOf(Trips, Chunk, Self.team().Number, Self.team().Count)
                : shareOf(Trips, Chunk, Self.Number, Self.In.Size);
  Lower += Own.First;
  // The code of such a loop goes by the stride as far as its upper bound.
  if (!TakesTurns || IsOfTeams)
    Upper = Lower + Own.Length - 1;
  Stride = static_cast<Step>(Own.Stride);
  IsLast = Own.HasLast;
}

/// The first thread to come makes it, with Extra bytes behind.
SharedLoop &enterLoop(Thread &Self, const SharedLoop &Model,
                      std::size_t Extra = 0) {
  const std::uint64_t Ordinal = ++Self.Loops;
  SharedLoop **Link = &Self.In.Loops;
  while (*Link && (*Link)->Ordinal != Ordinal)
    Link = &(*Link)->Next;
  if (!*Link) {
    *Link = new (allocateOrGiveUp(sizeof Model + Extra)) SharedLoop(Model);
    (*Link)->Ordinal = Ordinal;
  }
  return **Link;
}

void leaveLoop(Region &In, SharedLoop *Done) {
  if (++Done->Left < In.Size)
    return;
  SharedLoop **Link = &In.Loops;
  while (*Link != Done)
    Link = &(*Link)->Next;
  *Link = Done->Next;
  std::free(Done);
}

void beginDispatch(Schedule Kind, std::uint64_t First, std::uint64_t Trips,
                   std::int64_t Given) {
  Thread &Self = self();
  const bool IsWhole =
      Kind == Schedule::Static || Kind == Schedule::OrderedStatic;
  // A guided schedule may have chunks as small as a dynamic one.
  const std::uint64_t Chunk =
      IsWhole || Self.In.Size == 1 ? 0 : std::max<std::int64_t>(Given, 1);
  Self.Dispatched =
      &enterLoop(Self, {.First = First,
                        .Trips = Trips,
                        .Chunk = std::min(Chunk, Trips),
                        .IsStatic = !Chunk || Kind == Schedule::StaticChunked ||
                                    Kind == Schedule::OrderedStaticChunked});
  Self.Chunk = 0;
}

/// Returns its length, which is 0 at the loop's end.
std::uint64_t takeChunk(Thread &Self, SharedLoop &Loop) {
  if (!Loop.Trips)
    return 0;
  std::uint64_t Length = Loop.Chunk;
  if (Loop.IsStatic) {
    const Share Own =
        shareOf(Loop.Trips, Loop.Chunk, Self.Number, Self.In.Size);
    Self.Iteration = Own.First + Self.Chunk++ * Own.Stride;
    Length = Own.Length;
  } else {
    // Otherwise the first thread would get all.
    if (Self.Chunk++)
      takeTurns(Self);
    Self.Iteration = Loop.NextChunk++ * Loop.Chunk;
  }
  return std::min(Length, Loop.Trips - std::min(Self.Iteration, Loop.Trips));
}

template <class Counter, class Step>
int dispatchNext(std::int32_t &IsLast, Counter &Lower, Counter &Upper,
                 Step &Stride) {
  Thread &Self = self();
  SharedLoop &Loop = *Self.Dispatched;
  const std::uint64_t Length = takeChunk(Self, Loop);
  if (!Length) {
    leaveLoop(Self.In, std::exchange(Self.Dispatched, nullptr));
    return 0;
  }
  Lower = static_cast<Counter>(Loop.First + Self.Iteration);
  Upper = static_cast<Counter>(Lower + Length - 1);
  Stride = 1;
  IsLast = Self.Iteration + Length == Loop.Trips;
  return 1;
}

/// A thread that has left the loop out will never run its iterations. The
/// others then go on in any order, and miss it at the barrier.
void waitForIteration(Thread &Self, auto IsDone) {
  Region &In = Self.In;
  ++In.AwaitingIterations;
  waitUntil(Self, [&] {
    In.HasLostOrder |=
        In.AwaitingIterations + In.Arrived + In.EndedCount == In.Size &&
        In.Own.IdleTurns > 2 * In.Size;
    return IsDone() || In.HasLostOrder;
  });
  --In.AwaitingIterations;
}

/// flang's loops are not dispatched, and may then run in any order.
void waitForOrder(Thread &Self) {
  if (const SharedLoop *Loop = Self.Dispatched)
    waitForIteration(Self, [&] { return Loop->NextOrdered == Self.Iteration; });
}

void endOrderedIteration() {
  Thread &Self = self();
  waitForOrder(Self);
  Self.Dispatched->NextOrdered = ++Self.Iteration;
}

/// libomp's kmp_dim.
struct Dimension {
  std::int64_t Lower, Upper, Step;

  std::int64_t size() const {
    return std::max<std::int64_t>((Upper - Lower) / Step + 1, 0);
  }
};

Dimension *dimensionsOf(SharedLoop &Loop) {
  return reinterpret_cast<Dimension *>(&Loop + 1);
}

/// Whether that iteration has posted; null if the loop has no such iteration.
bool *postOf(SharedLoop &Loop, const std::int64_t *Vector) {
  const std::span All(dimensionsOf(Loop), Loop.Dimensions);
  std::int64_t Linear = 0;
  for (const Dimension &Each : All) {
    const std::int64_t Index = (*Vector++ - Each.Lower) / Each.Step;
    if (Index < 0 || Index >= Each.size())
      return nullptr;
    Linear = Linear * Each.size() + Index;
  }
  return reinterpret_cast<bool *>(All.data() + All.size()) + Linear;
}

} // namespace

void forgetLoops(Region &Ending) {
  while (Ending.Loops)
    std::free(std::exchange(Ending.Loops, Ending.Loops->Next));
}

// NOLINTBEGIN(bugprone-macro-parentheses): they are types
#define OMPXRAY_LOOP_ENTRIES(Suffix, Counter, Step)                            \
  OMPXRAY_ENTRY(void, __kmpc_for_static_init_##Suffix, const Ident *Where,     \
                GlobalThread, std::int32_t Kind, std::int32_t *IsLast,         \
                Counter *Lower, Counter *Upper, Step *Stride, Step,            \
                Step Chunk) {                                                  \
    beginStatic(*Where, scheduleOf(Kind), *IsLast, *Lower, *Upper, *Stride,    \
                Chunk);                                                        \
  }                                                                            \
  OMPXRAY_ALIAS(__kmpc_distribute_static_init_##Suffix,                        \
                __kmpc_for_static_init_##Suffix);                              \
  OMPXRAY_ENTRY(void, __kmpc_dispatch_init_##Suffix, const Ident *,            \
                GlobalThread, std::int32_t Kind, Counter Lower, Counter Upper, \
                Step, Step Chunk) {                                            \
    beginDispatch(scheduleOf(Kind), Lower, tripsOf(Lower, Upper), Chunk);      \
  }                                                                            \
  OMPXRAY_ENTRY(int, __kmpc_dispatch_next_##Suffix, const Ident *,             \
                GlobalThread, std::int32_t *IsLast, Counter *Lower,            \
                Counter *Upper, Step *Stride) {                                \
    return dispatchNext(*IsLast, *Lower, *Upper, *Stride);                     \
  }                                                                            \
  OMPXRAY_ENTRY(void, __kmpc_dispatch_fini_##Suffix) { endOrderedIteration(); }
// NOLINTEND(bugprone-macro-parentheses)

OMPXRAY_LOOP_ENTRIES(4, std::int32_t, std::int32_t)
OMPXRAY_LOOP_ENTRIES(4u, std::uint32_t, std::int32_t)
OMPXRAY_LOOP_ENTRIES(8, std::int64_t, std::int64_t)
OMPXRAY_LOOP_ENTRIES(8u, std::uint64_t, std::int64_t)

OMPXRAY_ENTRY(void, __kmpc_for_static_fini) {}
OMPXRAY_ENTRY(void, __kmpc_distribute_static_fini) {}
OMPXRAY_ENTRY(void, __kmpc_dispatch_deinit) {}

OMPXRAY_ENTRY(void, __kmpc_ordered) { waitForOrder(self()); }
OMPXRAY_ENTRY(void, __kmpc_end_ordered) {}

OMPXRAY_ENTRY(void, __kmpc_doacross_init, const Ident *, GlobalThread,
              std::int32_t Count, const Dimension *Given) {
  const std::span All(Given, Count);
  std::size_t Iterations = 1;
  for (const Dimension &Each : All)
    Iterations *= Each.size();
  Thread &Self = self();
  Self.Doacross = &enterLoop(Self, {.Dimensions = All.size()},
                             All.size_bytes() + Iterations);
  std::ranges::copy(All, dimensionsOf(*Self.Doacross));
}

OMPXRAY_ENTRY(void, __kmpc_doacross_wait, const Ident *, GlobalThread,
              const std::int64_t *Vector) {
  // One thread has run all earlier iterations, whether they have posted or not.
  Thread &Self = self();
  if (const bool *HasPosted = postOf(*Self.Doacross, Vector))
    waitForIteration(Self, [&] { return *HasPosted || Self.In.Size == 1; });
}

OMPXRAY_ENTRY(void, __kmpc_doacross_post, const Ident *, GlobalThread,
              const std::int64_t *Vector) {
  if (bool *HasPosted = postOf(*self().Doacross, Vector))
    *HasPosted = true;
}

OMPXRAY_ENTRY(void, __kmpc_doacross_fini) {
  Thread &Self = self();
  leaveLoop(Self.In, std::exchange(Self.Doacross, nullptr));
}

} // namespace ompxray::cpu
