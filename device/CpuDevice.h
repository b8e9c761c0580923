// What the runtime of the CPU device (cpu/) agrees on with the pass and with
// the library.
#pragma once

#include <stdint.h> // NOLINT: as in Layout.h

namespace ompxray::layout {

/// What the pass knows about a region or a loop. It puts these into the first
/// word of the call's ident_t, which compilers leave 0.
// NOLINTNEXTLINE(performance-enum-size): the type of that word
enum Hint : uint32_t {
  /// The region's results are the same with any number of teams or threads, so
  /// it gets only as many as are fastest.
  IgnoresShape = 1,
  /// That holds only in an image which lacks CalleesSeeShapeName.
  CallsOtherFiles = 2,
  /// The teams run a `distribute parallel for`.
  HasCombinedLoop = 4,
  /// Of an ompx_bare kernel: each thread of each team runs the body.
  IsBare = 8,
  /// The loop has no schedule, and its code takes the stride that it is given.
  TakesTurns = 16,
};

/// A weak symbol of each file that has a function for other files whose effect
/// can depend on the numbers of teams and threads.
inline constexpr char CalleesSeeShapeName[] = "__ompxray_callees_see_shape";

/// A barrier that the threads of a team did not all reach.
struct MissedBarrier {
  enum class Cause : uint8_t { None, OthersEnded, OthersElsewhere, HoldsLock };

  Cause Why = Cause::None;
  uint32_t Team = 0, Arrived = 0, Threads = 0;
  /// The strings of the ident_t: this barrier's, and with OthersElsewhere the
  /// other's.
  const char *Where = nullptr, *Other = nullptr;
};

/// A launch, as `CpuLaunch *ompxray_cpu_launch()` gives it to its own thread.
struct CpuLaunch {
  /// Differs from that of the thread's previous launch.
  uint64_t Number = 0;
  /// 0 stands for a value that the construct leaves open.
  uint64_t TripCount = 0;
  uint32_t Teams[3] = {}, Threads[3] = {};
  uint32_t DynamicTeamMemory = 0;
  /// The runtime's answer: the first of the lowest team that has one.
  MissedBarrier Missed;
};

} // namespace ompxray::layout
