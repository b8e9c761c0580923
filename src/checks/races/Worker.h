// Follows one thread through one region of a kernel, and knows its strand.
#pragma once

#include "checks/races/KernelRun.h"

namespace ompxray::races {

/// What the threads of a team share.
struct Team {
  /// The frames of its initial thread that the current parallel region can see.
  Window Stack;
  std::vector<std::pair<Address, const layout::RaceLocal *>> Locals;
  /// As the members of Worker. Its threads learn them at the next barrier.
  std::atomic<bool> KnowsNumber = false, HasAcquired = false;
};

/// Only its own thread changes it. Objects are used again for later regions.
class Worker {
public:
  /// Each starts a region. Frame is below the caller's frame.
  void beginKernel(KernelRun &Kernel, bool IsTeam, Address Frame);
  void beginTeam(const Worker &Parent, std::uint64_t Member, Address Frame);
  void beginThread(Worker &Parent, std::uint64_t Member);
  /// Before a parallel region or a league starts.
  void fork(Address Frame);
  void end();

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

  /// The part of a record that says who makes an access; 0 if nothing is to be
  /// recorded.
  std::uint64_t turn() { return Turn ? Turn : openSegment(); }
  /// As turn(), but 0 wherever an access needs more than its record.
  std::uint64_t plainTurn() const { return IsPlain ? Turn : 0; }
  Strand strand() const { return By.advancedBy(Offset); }
  Freedom freedom() const {
    return {HasSeveralTeams && !KnowsTeam, HasSeveralThreads && !KnowsThread};
  }
  bool hasSeveralTeams() const { return HasSeveralTeams; }
  /// Whether just one team or thread runs a region that may have more.
  bool isOnlyTeam() const { return TeamCount == 1 && freedom().AmongTeams; }
  bool isOnlyThread() const {
    return ThreadCount == 1 && freedom().AmongThreads;
  }
  bool isInShare() const { return !IsNested && (IsSharing || Distributes); }

  /// Atomics, flushes and locks can order work in ways that we do not follow.
  void release();
  void acquire();
  bool hasAcquired() const { return HasAcquired; }

  enum class Reduction : std::uint8_t { None, OfThreads, OfTeams };

  KernelRun *Run = nullptr;
  Team *Own = nullptr;
  /// Own->Stack inside a parallel region, and else empty.
  Window Stack;
  Reduction Combining = Reduction::None;
  Touches Touched;

private:
  static std::uint64_t turnOf(std::uint32_t Segment, std::uint64_t Offset) {
    return std::uint64_t{Segment} << ShadowWord::SegmentShift |
           Offset << ShadowWord::OffsetShift;
  }
  void begin(KernelRun &Kernel);
  void beginShare(layout::RaceStep Step, std::uint64_t Last,
                  std::uint64_t Chunk);
  void endShare();
  void beginPhase(std::uint32_t Phase);
  void moveTo(std::uint64_t Iteration);
  void changeStrand();
  void changeLock(std::uint64_t Lock, int By);
  void addLocal(Address Begin, const layout::RaceLocal &Local);
  void call(Address Function, Address RebuiltFlag);
  std::uint64_t openSegment();

  /// At FirstIteration.
  Strand By;
  std::uint64_t FirstIteration = 0, Offset = 0, Turn = 0;
  /// The segments of By, for each set of locks that it has held.
  std::array<std::pair<std::uint32_t, std::uint32_t>, 4> Open{};
  std::uint32_t Current = 0, Leader = 0, OpenCount = 0, BeforePhase = 0;
  std::array<std::uint8_t, 31> LockDepths{};

  std::uint32_t TeamCount = 1, ThreadCount = 1;
  std::uint16_t TeamConstructs = 0, ThreadConstructs = 0;
  bool HasSeveralTeams = false, HasSeveralThreads = false;
  bool KnowsTeam = false, KnowsThread = false;
  bool HasAcquired = false, StartsAcquired = false;
  /// The worker is in a share, and not combining, and no update can be
  /// replicated.
  bool IsPlain = false;
  bool IsInParallel = false, HasAssumedBarrier = false;
  /// The worker's region is inside another parallel region, and counts as
  /// serial code of the thread that started it.
  bool IsNested = false;
  /// The worker is in a worksharing construct, or in a distribute loop of its
  /// own.
  bool IsSharing = false, Distributes = false;
  /// The distribute half of a combined loop that its threads' loop completes.
  std::optional<Share> Combined;

  /// For the regions that it starts.
  std::uint64_t NextThreads = 0, ThreadLimit = 0;
  Strand Forked;
  bool ForksSeveral = false;
  Worker *Joins = nullptr;

  Team OwnTeam;
  Address StackTop = 0;
  std::unique_ptr<Shadow> StackCells;
  unsigned StackGeneration = 0;
  std::set<Address> HarmlessFunctions;
};

} // namespace ompxray::races
