// What the pass and the library agree on for races. On the CPU device, each
// function that a kernel can reach has a twin, which tells the library of its
// accesses and of what orders them. The twins run only if the library asks.
#pragma once

#include "Layout.h"

namespace ompxray::layout {

/// The library runs no twin of another version.
constexpr uint64_t RaceVersion = 2;

/// The first argument of ompxray_race_step. The comments give the other two.
// NOLINTNEXTLINE(performance-enum-size): the pass passes 32 bits
enum class RaceStep : uint32_t {
  /// RaceVersion. The call returns whether to run the twin.
  KernelBegin,
  KernelEnd,

  // The runtime takes the steps from here to TeamName.
  /// Whether a GPU would start several threads. The call returns the forking
  /// thread, or 0 if it is not followed.
  Fork,
  /// What Fork returned, and the new team's or thread's number. The call
  /// returns the new thread.
  TeamBegin,
  ThreadBegin,
  /// Ends either.
  RegionEnd,
  /// What Fork returned.
  Join,
  /// The thread lets others of its team run, although it is at no barrier.
  Yield,
  /// The thread that goes on.
  Resume,
  /// The address and the size of memory that only this team has. A size of 0
  /// ends it.
  TeamBlock,
  /// Its address, and a RaceLocal.
  TeamName,

  /// The last logical iteration, and the chunk size, NoChunk or NoSchedule. A
  /// combined loop is the distribute half of `distribute parallel for`, and has
  /// no Iteration steps.
  DistributeBegin,
  CombinedBegin,
  StaticBegin,
  DynamicBegin,
  SectionsBegin,
  /// The logical iteration that starts.
  Iteration,
  /// Of a simd loop: its safelen or 0, each further iteration, and its end.
  LanesBegin,
  Lane,
  LanesEnd,
  /// Whether this thread runs the block.
  SingleBegin,
  MaskedBegin,
  /// Whether the innermost of those loops or blocks has ended.
  ShareEnd,
  Barrier,
  /// flang ends a worksharing loop alike with and without nowait.
  PossibleBarrier,
  /// The lock's address, and for Lock whether the thread has got it.
  Lock,
  Unlock,
  /// A flush, or what else may order one thread's work before another's.
  Flush,
  /// Whether it combines straight into the original of all teams, as in flang.
  ReduceBegin,
  ReduceEnd,
  /// The program has asked for the number or the count of threads or teams.
  ThreadQuery,
  TeamQuery,
  /// The address of a local variable that a region may share, and a RaceLocal.
  Local,
  /// The address of a variable, only so that the optimizer leaves it whole.
  Keep,
  /// The address of a function in another file, and of its rebuilt flag.
  Call,
  Task,
  /// The name of a call that may synchronize in a way that we do not follow.
  Unknown,
  /// The address and the size of what the kernel has allocated, or 0 for the
  /// size of what it frees.
  HeapBlock,
};

constexpr uint64_t NoSchedule = 0, NoChunk = ~uint64_t{0};

struct RaceLocal {
  const char *Name;
  uint64_t Size;
  /// Of an array's elements; 0 for any other variable.
  uint64_t ElementSize;
};

// NOLINTNEXTLINE(performance-enum-size): the type of RaceSite::Flags
enum RaceFlag : uint32_t {
  RaceWrites = 1,
  RaceAtomic = 2,
  /// An atomic operation whose result is used, and so may tell of other work.
  RaceAcquires = 4,
  /// The load or the store of an update, such as x += 1.
  RaceUpdates = 8,
  RaceStoresConstant = 16,
  /// The hook is given the value that is stored.
  RaceHasValue = 32,
  /// The address is the same in each iteration: a scalar, or a fixed element.
  RaceFixedAddress = 64,
  /// Each thread that starts the region gets here.
  RaceUnconditional = 128,
  /// The program also uses the value before or after an update.
  RaceCaptures = 256,
};

/// One access in the program. It is the first argument of ompxray_race_access,
/// before the address and the value, or the length if Size is 0.
struct RaceSite {
  const Source *Where;
  /// For RaceUpdates, the reduction identifier that it matches, or "".
  const char *Operator;
  /// Set for a scalar that clang gives each thread by value. OpenMP has them
  /// share it, unless a clause names it.
  const char *ByValue;
  uint32_t Size, Flags;
  /// A hash of its function, and its place among that one's accesses.
  uint32_t Function, Position;
  /// The rest is the library's, and 0 at first.
  uint32_t Number;
  /// A load from these addresses need not call the library.
  uint64_t QuietBegin, QuietSize;
};

} // namespace ompxray::layout
