// A team, the parallel regions that it is in, and their threads.
#pragma once

#include "Abi.h"
#include "Cores.h"
#include "Fibers.h"

#include <array>
#include <bitset>

namespace ompxray::cpu {

/// Those of LLVM's runtime for NVIDIA's GPUs.
inline constexpr std::uint32_t DefaultTeams = 3200, DefaultThreads = 128,
                               MaxThreads = 1024, WarpSize = 32;

struct SharedLoop;
struct Task;
struct Thread;
struct Warp;

struct Team {
  std::uint32_t Number = 0, Count = 1;
  /// The most threads that a region gets, and how many if it does not ask.
  std::uint32_t ThreadLimit = MaxThreads, UsualThreads = DefaultThreads;
  /// Differs between all teams that run at one time, or on one core.
  std::uint64_t Identity = 0;
  /// Null in a kernel that has no teams construct.
  League *Of = nullptr;
  /// Null without the library.
  layout::CpuLaunch *Launch = nullptr;
  /// Null outside its outermost parallel region.
  struct Region *Active = nullptr;
  /// Those that are detached, or wait for one that is; the oldest first.
  Task *Incomplete = nullptr;
  /// How often its threads have given way since one made progress.
  std::uint32_t IdleTurns = 0;
  /// The league counts it as waiting.
  bool IsWaiting = false;
  bool IsBare = false;

  void noteProgress() {
    IdleTurns = 0;
    if (IsWaiting)
      Of->countWaiting(-1);
    IsWaiting = false;
  }
};

/// A team's initial thread is in a region of level 0. Only a region of level 1
/// has more than one thread.
struct Region {
  Team &Own;
  /// The thread that has started it.
  Thread *Parent = nullptr;
  std::uint32_t Size = 1, Level = 0;
  Fibers *Threads = nullptr;

  std::uint32_t EndedCount = 0;
  std::bitset<MaxThreads> Ended;
  WaitQueue AtBarrier;
  std::uint32_t Arrived = 0;
  /// The threads that wait for an earlier iteration of an ordered loop.
  std::uint32_t AwaitingIterations = 0;
  bool HasLostOrder = false;
  /// How many single constructs some thread has begun.
  std::uint64_t Singles = 0;
  void *CopiedPrivates = nullptr;
  /// For free(): those that not all threads have left, and the warps.
  SharedLoop *Loops = nullptr;
  Warp *Warps = nullptr;
  /// Set if flang has started it.
  void **FlangArguments = nullptr;
};

struct Thread {
  Region &In;
  std::uint32_t Number = 0;
  /// What the race check knows it by; 0 if that is off.
  std::uint64_t Strand = 0;
  /// For its regions: from omp_set_num_threads, and from the next one's
  /// clauses.
  std::uint32_t WantedThreads = 0, NextThreads = 0, NextTeams = 0;

  std::uint64_t Singles = 0, Loops = 0;
  /// The loop that it takes chunks of, with the number of the next chunk of a
  /// static schedule, and the iteration that it is in.
  SharedLoop *Dispatched = nullptr;
  std::uint64_t Chunk = 0, Iteration = 0;
  SharedLoop *Doacross = nullptr;
  /// It is in one of flang's distribute loops.
  bool Distributes = false;

  /// The explicit task that it runs, or null.
  Task *Running = nullptr;
  std::uint32_t TaskGroups = 0;

  /// What its latest polls have seen, and how many have brought nothing new.
  std::array<std::uint32_t, 4> Polled{};
  std::uint32_t NewPolls = 0, RepeatedPolls = 0;

  Team &team() const { return In.Own; }
  /// The thread of the outermost parallel region, or else the initial one.
  Thread &outermost() { return In.Level > 1 ? In.Parent->outermost() : *this; }
};

/// Null outside all regions.
extern constinit thread_local Thread *Current;

/// The initial thread of a kernel, before any teams construct.
Thread &kernelsThread();
/// Forgets what the previous kernel's initial thread has set. The launch's own
/// limit comes before ThreadLimit, which may be 0.
void restartKernelsThread(std::uint32_t ThreadLimit);

inline Thread &self() { return Current ? *Current : kernelsThread(); }

/// Returns 0 unless Self's races are checked.
inline std::uint64_t raceStep(const Thread &Self, layout::RaceStep Step,
                              std::uint64_t First = 0,
                              std::uint64_t Second = 0) {
  return Self.Strand || (!Self.In.Own.Of && ompxray_race_step)
             ? ompxray_race_step(Step, First, Second)
             : 0;
}

} // namespace ompxray::cpu
