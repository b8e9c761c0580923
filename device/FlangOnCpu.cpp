// flang compiles target regions against the GPU runtime's entry points, even
// for LLVM's CPU device, which has only libomp. These definitions are linked
// into the CPU image. They run a region as one team, whose threads are
// libomp's.
#include "RaceLayout.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): the
// runtime's names

/// libomp's ident_t.
struct Location {
  std::int32_t Reserved = 0, Flags = 2, Unused[2] = {};
  const char *Text = ";unknown;unknown;0;0;;";
};

extern "C" {
// Not hidden, since they are libomp's.
#pragma GCC visibility push(default)
std::int32_t __kmpc_global_thread_num(const Location *);
void __kmpc_serialized_parallel(const Location *, std::int32_t Thread);
void __kmpc_end_serialized_parallel(const Location *, std::int32_t Thread);
void __kmpc_push_num_threads(const Location *, std::int32_t Thread,
                             std::int32_t Count);
void __kmpc_fork_call(const Location *, std::int32_t Count, void *Body, ...);
int omp_get_thread_num();
int omp_get_num_threads();
[[gnu::weak]] std::uint64_t ompxray_race_step(ompxray::layout::RaceStep,
                                              std::uint64_t, std::uint64_t);
#pragma GCC visibility pop
}

namespace {

constexpr Location Nowhere;

/// The arguments of the parallel region that this thread is running.
thread_local void **SharedVariables = nullptr;

/// Newest first.
thread_local void *Released[16];

/// flang passes one struct at most, but a wrapper may fetch the whole list.
using ParallelBody = void(std::int32_t *Thread, std::int32_t *Bound,
                          void *Argument);

using ompxray::layout::RaceStep;

/// Parent is 0 unless the kernel's races are checked.
void runParallelBody(std::int32_t *Thread, std::int32_t *Bound,
                     ParallelBody *Body, void **Arguments, void *First,
                     std::uint64_t Parent) {
  SharedVariables = Arguments;
  if (Parent)
    ompxray_race_step(
        RaceStep::ThreadBegin, Parent,
        ompxray::layout::memberOf(omp_get_thread_num(), omp_get_num_threads()));
  Body(Thread, Bound, First);
  if (Parent)
    ompxray_race_step(RaceStep::RegionEnd, 0, 0);
}

/// Runs the share of one of Workers, as schedule(static) would.
template <class Counter>
void runShare(void (*Body)(Counter, void *), void *Argument, Counter Trips,
              Counter Worker, Counter Workers) {
  if (Trips <= 0)
    return;
  const Counter Least = Trips / Workers, Longer = Trips % Workers;
  const Counter First = Worker * Least + (Worker < Longer ? Worker : Longer);
  for (Counter Step = 0; Step < Least + (Worker < Longer); ++Step)
    Body(First + Step, Argument);
}

} // namespace

extern "C" {

/// -1 says that the calling thread runs the region's code. A team of one keeps
/// the region's barriers from binding to a parallel region of the host.
std::int32_t __kmpc_target_init() {
  __kmpc_serialized_parallel(&Nowhere, __kmpc_global_thread_num(&Nowhere));
  return -1;
}

void __kmpc_target_deinit() {
  __kmpc_end_serialized_parallel(&Nowhere, __kmpc_global_thread_num(&Nowhere));
}

void __kmpc_parallel_51(const Location *Where, std::int32_t Thread,
                        std::int32_t IsEnabled, std::int32_t Threads,
                        std::int32_t, ParallelBody *Body, void *,
                        void **Arguments, std::int64_t Count) {
  if (!IsEnabled || Threads > 0)
    __kmpc_push_num_threads(Where, Thread, IsEnabled ? Threads : 1);
  std::uint64_t Parent = 0;
  if (ompxray_race_step) {
    ompxray_race_step(RaceStep::NumThreads, IsEnabled ? Threads : 1, 0);
    Parent = ompxray_race_step(RaceStep::Fork, 0, 0);
  }
  __kmpc_fork_call(Where, 4, reinterpret_cast<void *>(runParallelBody), Body,
                   Arguments, Count ? Arguments[0] : nullptr, Parent);
}

/// Since LLVM 22. Its last parameter, for num_threads(strict), is left out.
[[gnu::alias(
    "__kmpc_parallel_51")]] decltype(__kmpc_parallel_51) __kmpc_parallel_60;

void __kmpc_get_shared_variables(void ***Into) { *Into = SharedVariables; }

void *__kmpc_alloc_shared(std::size_t Size) { return std::malloc(Size); }

/// flang 23 can release a block in each iteration of a loop that goes on using
/// it. So a block is freed only once several others have been released after
/// it.
void __kmpc_free_shared(void *Block, std::size_t) {
  void *Oldest = Block;
  for (void *&Slot : Released) {
    std::swap(Slot, Oldest);
    if (Oldest == Block)
      return;
  }
  std::free(Oldest);
}

// The optimizer has these guard code that only one thread of a GPU's block may
// run.
std::uint32_t __kmpc_get_hardware_thread_id_in_block() { return 0; }
void __kmpc_barrier_simple_spmd() {}

/// libomp would answer for the host.
int omp_is_initial_device() { return 0; }

// The parameters after the trip count differ between versions, and only tune a
// GPU.
#define OMPXRAY_LOOP(Name, Counter, Worker, Workers)                           \
  void Name(const Location *, void (*Body)(Counter, void *), void *Argument,   \
            Counter Trips) {                                                   \
    runShare<Counter>(Body, Argument, Trips, Worker, Workers);                 \
  }
#define OMPXRAY_LOOPS(Suffix, Counter)                                         \
  OMPXRAY_LOOP(__kmpc_distribute_static_loop_##Suffix, Counter, 0, 1)          \
  OMPXRAY_LOOP(__kmpc_for_static_loop_##Suffix, Counter, omp_get_thread_num(), \
               omp_get_num_threads())                                          \
  OMPXRAY_LOOP(__kmpc_distribute_for_static_loop_##Suffix, Counter,            \
               omp_get_thread_num(), omp_get_num_threads())
OMPXRAY_LOOPS(4, std::int32_t)
OMPXRAY_LOOPS(4u, std::uint32_t)
OMPXRAY_LOOPS(8, std::int64_t)
OMPXRAY_LOOPS(8u, std::uint64_t)
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
