// Follows one thread through one region of a kernel, and knows its strand.
#pragma once

#include "checks/races/TeamMemory.h"

namespace ompxray::races {

/// What the threads of a team share. They all run on one of the system's.
struct Team {
  void restart(unsigned Generation);

  TeamMemory Memory;
  /// As the members of Worker. Its threads learn them at the next barrier.
  bool KnowsNumber = false, HasAcquired = false;
  /// Its threads have been in a combined loop.
  bool HasDistributed = false;
  /// Some thread has let others run between two barriers. Until then, a thread
  /// that finds another's record knows that the other is done with the phase.
  bool Interleaves = false;
  /// The latest that a thread has begun, and the newest segment before that.
  std::uint32_t Phase = 0, BeforePhase = 0;

  /// The latest segments of threads outside loops, which others can use too.
  struct Common {
    Strand By;
    std::uint32_t Segment = 0, Leader = 0;
  };
  std::array<Common, 4> Recent;
  unsigned RecentCount = 0;
};

/// Objects are used again for later regions.
class Worker {
public:
  /// Each starts a region. Frame is below the caller's frame.
  void beginKernel(KernelRun &Kernel, Team &Initial, Address Frame);
  void beginTeam(const Worker &Parent, Team &New, std::uint32_t Number,
                 Address Frame);
  void beginThread(const Worker &Parent, std::uint32_t Number);
  void end();
  /// Before and after a parallel region or a league.
  void fork(bool MayHaveSeveral, Address Frame);
  void join();

  /// The steps that neither start nor end a region.
  void take(layout::RaceStep Step, std::uint64_t First, std::uint64_t Second);
  void beginIteration(std::uint64_t Iteration) {
    if (IsNested)
      return;
    HasAcquired = StartsAcquired;
    Offset = Iteration - FirstIteration;
    if (Offset < SegmentLength && Turn && !Distributes)
      Turn = turnOf(Current, Offset);
    else
      moveTo(Iteration);
  }

  void beginLane() {
    if (LaneDepth != 1 || !By.StepsLanes)
      return;
    if (++Offset == SegmentLength)
      changeStrand();
    else if (Turn)
      Turn = turnOf(Current, Offset);
  }

  /// The part of a record that says who makes an access; 0 if nothing is to be
  /// recorded.
  std::uint64_t turn() { return Turn ? Turn : openSegment(); }
  /// As turn(), but 0 wherever an access needs more than its record.
  std::uint64_t plainTurn() const {
    return Combining == Reduction::None ? Turn : 0;
  }
  Strand strand() const { return By.advancedBy(Offset); }
  Freedom freedom() const {
    return {HasSeveralTeams && !KnowsTeam, HasSeveralThreads && !KnowsThread};
  }
  bool hasSeveralTeams() const { return HasSeveralTeams; }

  /// Null unless only this team has that memory.
  const Window *teamWindowAt(Address Target) const {
    if (Stack.Range.contains(Target))
      return &Stack;
    return Own->Memory.hasBlocks() && IsInParallel ? Own->Memory.blockAt(Target)
                                                   : nullptr;
  }

  /// Atomics, flushes and locks can order work in ways that we do not follow.
  void release();
  void acquire();
  bool hasAcquired() const { return HasAcquired; }

  enum class Reduction : std::uint8_t { None, OfThreads, OfTeams };

  KernelRun *Run = nullptr;
  Team *Own = nullptr;
  Reduction Combining = Reduction::None;
  Touches Touched;

private:
  static std::uint64_t turnOf(std::uint32_t Segment, std::uint64_t Offset) {
    return std::uint64_t{Segment} << ShadowWord::SegmentShift |
           Offset << ShadowWord::OffsetShift;
  }
  void begin(KernelRun &Kernel, Team &In);
  void beginShare(layout::RaceStep Step, std::uint64_t Last,
                  std::uint64_t Chunk);
  void endShare();
  void beginLanes(std::uint64_t SafeLength);
  void endLanes();
  void beginPhase();
  void moveTo(std::uint64_t Iteration);
  void changeStrand();
  void changeLock(Address Lock, bool Takes);
  void call(Address Function, Address RebuiltFlag);
  std::uint64_t openSegment();
  /// Sets Current, and Leader if that is 0.
  void findSegment();
  /// Outside loops, its segments are those of the whole team.
  bool sharesSegments() const { return IsInParallel && !By.isInLoop(); }
  std::uint64_t offset() const { return sharesSegments() ? By.Thread : Offset; }

  /// At FirstIteration.
  Strand By;
  std::uint64_t FirstIteration = 0, Offset = 0, Turn = 0;
  /// The segments of By, for each set of locks that it has held.
  std::array<std::pair<LockSet, std::uint32_t>, 4> Open{};
  std::uint32_t Current = 0, Leader = 0, OpenCount = 0;
  /// The highest position of its earlier segments.
  std::uint64_t Reached = 0;
  /// A further release in that turn would change nothing.
  std::uint64_t ReleasedTurn = 0;
  std::vector<Address> HeldLocks;
  /// The team's stack inside a parallel region, and else empty.
  Window Stack;

  std::uint16_t TeamConstructs = 0, ThreadConstructs = 0, SimdLoops = 0;
  bool HasSeveralTeams = false, HasSeveralThreads = false;
  bool KnowsTeam = false, KnowsThread = false;
  bool HasAcquired = false, StartsAcquired = false;
  bool StartsKernel = false, IsInParallel = false, HasAssumedBarrier = false;
  /// The worker's region is inside another parallel region, and counts as
  /// serial code of the thread that started it.
  bool IsNested = false;
  /// The worker is in a worksharing construct, or in a distribute loop of its
  /// own.
  bool IsSharing = false, Distributes = false;
  /// The distribute half of a combined loop that its threads' loop completes.
  std::optional<Share> Combined;
  /// How many simd loops it is in.
  unsigned LaneDepth = 0;

  /// For the regions that it starts.
  Strand Forked;
  Window SharedStack;
  bool ForksSeveral = false;

  Address StackTop = 0;
  std::set<Address> HarmlessFunctions;
};

} // namespace ompxray::races
