// flang compiles target regions against the GPU runtime's entry points, even
// for LLVM's CPU device.
#include "Loops.h"
#include "Regions.h"
#include "Waiting.h"

namespace ompxray::cpu {
namespace {

/// The start of LLVM's KernelEnvironmentTy.
struct KernelEnvironment {
  std::uint8_t Modes[3];
  std::int32_t MinThreads, MaxThreads;
};

template <class Counter> using LoopBody = void(Counter, void *);

/// Calls Visit with the first iteration and the length of each chunk.
void forEachChunk(std::uint64_t Trips, std::uint64_t Chunk,
                  std::uint64_t Member, std::uint64_t Members, auto Visit) {
  if (!Trips)
    return;
  const Share Own = shareOf(Trips, Members == 1 ? 0 : Chunk, Member, Members);
  for (std::uint64_t First = Own.First; First < Trips; First += Own.Stride)
    Visit(First, std::min(Own.Length, Trips - First));
}

/// A chunk of 0 leaves the schedule open.
template <class Counter> struct LoopCall {
  void forThreads(std::uint64_t Begin, std::uint64_t Length,
                  std::uint64_t Chunk) const {
    forEachChunk(Length, std::max(Chunk, 1UL), Self.Number, Self.In.Size,
                 [&](std::uint64_t First, std::uint64_t Count) {
                   run(Begin + First, Count);
                 });
  }

  void forTeams(std::uint64_t Chunk, auto Visit) const {
    Self.Distributes = true;
    forEachChunk(Trips > 0 ? Trips : 0, Chunk, Self.team().Number,
                 Self.team().Count, Visit);
    Self.Distributes = false;
  }

  void run(std::uint64_t First, std::uint64_t Count) const {
    for (std::uint64_t Step = 0; Step < Count; ++Step)
      Body(static_cast<Counter>(First + Step), Argument);
  }

  LoopBody<Counter> *Body;
  void *Argument;
  Counter Trips;
  Thread &Self = self();
};

} // namespace

/// A rebuilt kernel starts with this, in place of the next.
OMPXRAY_ENTRY(void, __ompxray_limit_threads, std::int32_t Limit) {
  restartKernelsThread(std::max(Limit, 0));
}

/// -1 says that the calling thread runs the region's code.
OMPXRAY_ENTRY(std::int32_t, __kmpc_target_init,
              const KernelEnvironment *Kernel) {
  __ompxray_limit_threads(Kernel->MaxThreads);
  return -1;
}
OMPXRAY_ENTRY(void, __kmpc_target_deinit) {}

/// flang passes one struct at most, but a wrapper may fetch the whole list.
OMPXRAY_ENTRY(void, __kmpc_parallel_51, const Ident *Where, GlobalThread,
              std::int32_t IsEnabled, std::int32_t Threads, std::int32_t,
              void *Function, void *, void **Arguments, std::int64_t Count) {
  Thread &Self = self();
  if (!IsEnabled || Threads > 0)
    Self.NextThreads = IsEnabled ? Threads : 1;
  void *Passed[4] = {Count ? Arguments[0] : nullptr};
  runParallel(Self, Where->Hints, Outlined(Function, Passed, 1),
              Count ? Arguments : Passed);
}
/// Since LLVM 22. Its last parameter, for num_threads(strict), is left out.
OMPXRAY_ALIAS(__kmpc_parallel_60, __kmpc_parallel_51);

OMPXRAY_ENTRY(void, __kmpc_get_shared_variables, void ***Into) {
  *Into = self().In.FlangArguments;
}

// The optimizer has these guard code that only one thread of a GPU's block may
// run.
OMPXRAY_ENTRY(std::uint32_t, __kmpc_get_hardware_thread_id_in_block) {
  return 0;
}
OMPXRAY_ENTRY(void, __kmpc_barrier_simple_spmd) {}

// flang ends a worksharing loop alike with and without nowait, so each gets a
// barrier.
// NOLINTBEGIN(bugprone-macro-parentheses): it is a type
#define OMPXRAY_FLANG_LOOPS(Suffix, Counter)                                   \
  OMPXRAY_ENTRY(void, __kmpc_for_static_loop_##Suffix, const Ident *,          \
                LoopBody<Counter> *Body, void *Argument, Counter Trips,        \
                Counter, Counter Chunk) {                                      \
    const LoopCall<Counter> Loop{Body, Argument, Trips};                       \
    Loop.forThreads(0, Trips > 0 ? Trips : 0, Chunk);                          \
    waitAtBarrier(Loop.Self, nullptr);                                         \
  }                                                                            \
  OMPXRAY_ENTRY(void, __kmpc_distribute_static_loop_##Suffix, const Ident *,   \
                LoopBody<Counter> *Body, void *Argument, Counter Trips,        \
                Counter Chunk) {                                               \
    const LoopCall<Counter> Loop{Body, Argument, Trips};                       \
    Loop.forTeams(Chunk, [&](std::uint64_t First, std::uint64_t Count) {       \
      Loop.run(First, Count);                                                  \
    });                                                                        \
  }                                                                            \
  OMPXRAY_ENTRY(void, __kmpc_distribute_for_static_loop_##Suffix,              \
                const Ident *, LoopBody<Counter> *Body, void *Argument,        \
                Counter Trips, Counter, Counter OfTeam, Counter OfThread) {    \
    const LoopCall<Counter> Loop{Body, Argument, Trips};                       \
    const std::uint64_t Threads = Loop.Self.In.Size,                           \
                        Usual = Threads * std::max<Counter>(OfThread, 1);      \
    Loop.forTeams(OfTeam       ? OfTeam                                        \
                  : Usual == 1 ? 0                                             \
                               : Usual,                                        \
                  [&](std::uint64_t First, std::uint64_t Count) {              \
                    Loop.forThreads(First, Count, OfThread);                   \
                  });                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

OMPXRAY_FLANG_LOOPS(4, std::int32_t)
OMPXRAY_FLANG_LOOPS(4u, std::uint32_t)
OMPXRAY_FLANG_LOOPS(8, std::int64_t)
OMPXRAY_FLANG_LOOPS(8u, std::uint64_t)

} // namespace ompxray::cpu
