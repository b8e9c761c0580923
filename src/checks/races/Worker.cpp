#include "checks/races/Worker.h"

#include "support/LoadedObjects.h"

namespace ompxray::races {

using layout::RaceStep;

void Team::restart(unsigned Generation) {
  Memory.restart(Generation);
  KnowsNumber = HasAcquired = HasDistributed = Interleaves = false;
  Phase = BeforePhase = RecentCount = 0;
}

void Worker::begin(KernelRun &Kernel, Team &In) {
  Run = &Kernel;
  Own = &In;
  Stack = {};
  Combining = Reduction::None;
  FirstIteration = Offset = Turn = Reached = ReleasedTurn = 0;
  Leader = OpenCount = LaneDepth = 0;
  HeldLocks.clear();
  TeamConstructs = ThreadConstructs = SimdLoops = 0;
  HasSeveralTeams = HasSeveralThreads = KnowsTeam = KnowsThread = false;
  HasAcquired = StartsAcquired = HasAssumedBarrier = false;
  StartsKernel = IsInParallel = IsNested = IsSharing = Distributes = false;
  Combined.reset();
  if (Kernel.WantsFootprint)
    Touched.start();
}

void Worker::beginKernel(KernelRun &Kernel, Team &Initial, Address Frame) {
  begin(Kernel, Initial);
  Initial.restart(Kernel.Shared.generation());
  By = {};
  StackTop = Frame;
  StartsKernel = true;
}

void Worker::beginTeam(const Worker &Parent, Team &New, std::uint32_t Number,
                       Address Frame) {
  beginKernel(*Parent.Run, New, Frame);
  By.Team = Number;
  StartsKernel = false;
  HasSeveralTeams = !Run->L.HasOneTeam;
}

void Worker::fork(bool MayHaveSeveral, Address Frame) {
  Forked = strand();
  Forked.StepsTeams = Forked.StepsThreads = Forked.StepsLanes = false;
  ForksSeveral = MayHaveSeveral;
  if (StartsKernel)
    Run->shareFrames({Frame, StackTop - Frame});
  if (!IsInParallel)
    SharedStack = Own->Memory.shareStack({Frame, StackTop - Frame});
  else if (ForksSeveral)
    Run->skip(SkipReason::RacesInNestedRegions);
}

void Worker::beginThread(const Worker &Parent, std::uint32_t Number) {
  begin(*Parent.Run, *Parent.Own);
  By = Parent.Forked;
  HasSeveralTeams = Parent.HasSeveralTeams;
  TeamConstructs = Parent.TeamConstructs;
  Combined = Parent.Combined;
  IsInParallel = true;
  IsNested = Parent.IsInParallel;
  if (IsNested) {
    Stack = Parent.Stack;
    HeldLocks = Parent.HeldLocks;
    HasSeveralThreads = Parent.HasSeveralThreads;
    KnowsTeam = Parent.KnowsTeam;
    KnowsThread = Parent.KnowsThread;
    HasAcquired = Parent.HasAcquired;
    return;
  }
  Stack = Parent.SharedStack;
  By.Thread = Number;
  By.OfThreads = {};
  By.Locks = {};
  HasSeveralThreads = Parent.ForksSeveral;
  beginPhase();
}

void Worker::end() {
  if (Run->WantsFootprint)
    Run->addTouches(Touched);
  if (IsInParallel && !IsNested)
    Own->HasDistributed |= !By.OfTeams.IsUniform;
}

void Worker::join() {
  if (IsInParallel)
    return;
  changeStrand();
  By.Phase = Own->Phase;
  By.OfTeams.IsUniform &= !Own->HasDistributed;
  beginPhase();
}

void Worker::beginPhase() {
  changeStrand();
  if (++By.Phase > Own->Phase) {
    Own->Phase = By.Phase;
    Own->BeforePhase = Run->Shared.segments().newest();
    Own->RecentCount = 0;
  }
  KnowsTeam |= Own->KnowsNumber;
  HasAcquired = StartsAcquired = Own->HasAcquired;
}

/// Call it before By changes.
void Worker::changeStrand() {
  Reached = std::max(Reached, Segments::positionOf(Leader, offset()));
  if (Offset) {
    By = strand();
    FirstIteration += By.StepsLanes ? 0 : Offset;
  }
  Offset = Turn = Leader = OpenCount = 0;
}

void Worker::moveTo(std::uint64_t Iteration) {
  // What its threads have heard in one iteration is nothing to the next.
  if (Distributes && !IsSharing)
    HasAcquired = StartsAcquired = Own->HasAcquired = false;
  if (Offset < SegmentLength && Leader) {
    Turn = Turn ? turnOf(Current, Offset) : 0;
    return;
  }
  Offset = 0;
  changeStrand();
  FirstIteration = Iteration;
  if (By.StepsTeams)
    By.OfTeams.Iteration = Iteration;
  if (By.StepsThreads)
    By.OfThreads.Iteration = Iteration;
}

std::uint64_t Worker::openSegment() {
  if (Run->HasGivenUp)
    return 0;
  if (!IsInParallel) {
    KnowsTeam |= Own->KnowsNumber;
    HasAcquired |= Own->HasAcquired;
  }
  const auto Known = std::span(Open).first(OpenCount);
  if (const auto Same = std::ranges::find(
          Known, By.Locks, &std::pair<LockSet, std::uint32_t>::first);
      Same != Known.end()) {
    Current = Same->second;
  } else {
    findSegment();
    Open[OpenCount < Open.size() ? OpenCount++ : Current % Open.size()] = {
        By.Locks, Current};
  }
  return Turn = Current ? turnOf(Current, offset()) : 0;
}

void Worker::findSegment() {
  Strand First = By;
  if (sharesSegments()) {
    First.Thread = 0;
    First.StepsMembers = true;
    for (const Team::Common &Each :
         std::span(Own->Recent)
             .first(
                 std::min<std::size_t>(Own->RecentCount, Own->Recent.size())))
      if (Each.By == First && (!Leader || Leader == Each.Leader)) {
        Current = Each.Segment;
        Leader = Each.Leader;
        return;
      }
  }
  Segments &All = Run->Shared.segments();
  Current = All.reserve();
  if (!Current)
    return;
  Leader = Leader ? Leader : Current;
  All.define(Current, {First, Run->Number, Leader});
  if (First.StepsMembers)
    Own->Recent[Own->RecentCount++ % Own->Recent.size()] = {First, Current,
                                                            Leader};
}

void Worker::beginShare(RaceStep Step, std::uint64_t Last,
                        std::uint64_t Chunk) {
  if (std::exchange(HasAssumedBarrier, false))
    Run->skip(SkipReason::RacesAfterFortranNowait);
  changeStrand();
  const bool IsOfTeams =
      Step == RaceStep::DistributeBegin || Step == RaceStep::CombinedBegin;
  Share New{.Kind = ShareKind::Iteration,
            .IsUniform = false,
            .IsStatic = Step == RaceStep::StaticBegin,
            .Construct = IsOfTeams ? ++TeamConstructs : ++ThreadConstructs,
            .Chunk = static_cast<std::uint32_t>(
                Chunk == layout::NoChunk
                    ? 1
                    : std::clamp<std::uint64_t>(Chunk, 1, 1U << 31))};
  New.Shape = IsOfTeams || New.IsStatic ? hashOf(Last, Chunk) | 1U << 16
                                        : New.Construct;
  if (Step == RaceStep::CombinedBegin) {
    Combined = New;
    By.OfTeams.IsUniform = false;
  } else if (IsOfTeams) {
    By.OfTeams = New;
    By.StepsTeams = Distributes = true;
  } else {
    By.StepsThreads =
        Step != RaceStep::SingleBegin && Step != RaceStep::MaskedBegin;
    if (!By.StepsThreads)
      New.Kind =
          Step == RaceStep::SingleBegin ? ShareKind::Single : ShareKind::Masked;
    else if (Step == RaceStep::SectionsBegin)
      New.Kind = ShareKind::Section;
    By.OfThreads = New;
    By.StepsTeams = Combined.has_value();
    By.OfTeams = Combined.value_or(By.OfTeams);
    IsSharing = true;
  }
}

void Worker::endShare() {
  changeStrand();
  HasAcquired = StartsAcquired = Own->HasAcquired;
  const Share Ended{.IsUniform = false};
  if (std::exchange(IsSharing, false)) {
    By.OfThreads = Ended;
    By.OfTeams = Combined ? Ended : By.OfTeams;
    FirstIteration = By.OfTeams.Iteration;
  } else {
    By.OfTeams = Ended;
    Combined.reset();
    Distributes = false;
  }
  By.StepsThreads = false;
  By.StepsTeams = Distributes;
}

// Each loop takes a segment, and many would crowd out all others.
void Worker::beginLanes(std::uint64_t SafeLength) {
  constexpr std::uint16_t FollowedLoops = 16;
  if (LaneDepth++ || SimdLoops == FollowedLoops || IsNested)
    return;
  changeStrand();
  By.StepsTeams = By.StepsThreads = false;
  By.StepsLanes = true;
  // The first iteration has its step too.
  By.OfLanes = {++SimdLoops,
                static_cast<std::uint16_t>(std::min(SafeLength, 0xffffUL)),
                ~0U};
}

void Worker::endLanes() {
  if (!LaneDepth || --LaneDepth || !By.StepsLanes)
    return;
  changeStrand();
  By.OfLanes = {};
  By.StepsLanes = false;
  By.StepsThreads = IsSharing && (By.OfThreads.Kind == ShareKind::Iteration ||
                                  By.OfThreads.Kind == ShareKind::Section);
  By.StepsTeams = IsSharing ? Combined.has_value() : Distributes;
}

void Worker::release() {
  if (Turn && std::exchange(ReleasedTurn, Turn) == Turn)
    return;
  if (!Run->Releases.load(std::memory_order_relaxed))
    Run->Releases = true;
  if (turn())
    Run->Shared.segments().noteRelease(
        By, std::max(Reached, Segments::positionOf(Leader, offset())),
        Own->BeforePhase);
  // The program's own atomic may be relaxed, and must not overtake this note.
  std::atomic_thread_fence(std::memory_order_release);
}

void Worker::acquire() {
  HasAcquired = true;
  if (!std::exchange(Own->HasAcquired, true))
    Run->Acquires = true;
  // What a member draws outside any share can serve it as its number.
  if (!IsSharing && IsInParallel)
    KnowsThread = StartsAcquired = true;
  if (By.OfTeams.Kind == ShareKind::None && !KnowsTeam)
    Own->KnowsNumber = KnowsTeam = true;
}

void Worker::changeLock(Address Lock, bool Takes) {
  if (Takes)
    HeldLocks.push_back(Lock);
  else if (const auto Held = std::ranges::find(HeldLocks, Lock);
           Held != HeldLocks.end())
    HeldLocks.erase(Held);
  By.Locks.assign(HeldLocks, Run->LockLists);
  Turn = 0;
}

/// Guess: a function outside the image, such as one of libm, uses no OpenMP. If
/// it does order accesses, a race may be reported wrongly.
void Worker::call(Address Function, Address RebuiltFlag) {
  if (*pointerTo<const char>(RebuiltFlag) ||
      HarmlessFunctions.contains(Function))
    return;
  const auto Callee = findLoadedSegment(Function),
             Image = findLoadedSegment(RebuiltFlag);
  if (Callee && Image && Callee->Bias == Image->Bias)
    Run->giveUp(SkipReason::RacesAfterForeignCall);
  else
    HarmlessFunctions.insert(Function);
}

void Worker::take(RaceStep Step, std::uint64_t First, std::uint64_t Second) {
  using enum RaceStep;
  switch (Step) {
  case Yield:
    Own->Interleaves = true;
    break;
  case TeamBlock:
    Own->Memory.setBlock({First, Second});
    break;
  case HeapBlock:
    Own->Memory.setBlock(
        {First,
         IsInParallel || !First || Own->Memory.hasManyBlocks() ? 0 : Second});
    break;
  case LanesBegin:
    beginLanes(First);
    break;
  case LanesEnd:
    endLanes();
    break;
  case DistributeBegin:
  case CombinedBegin:
  case StaticBegin:
  case DynamicBegin:
  case SectionsBegin:
    if (!IsNested)
      beginShare(Step, First, Second);
    break;
  case SingleBegin:
  case MaskedBegin:
    if (!IsNested)
      beginShare(Step, 0, 1);
    if (!IsNested && !First)
      endShare();
    break;
  case ShareEnd:
    if (!IsNested && First)
      endShare();
    break;
  case Barrier:
  case PossibleBarrier:
    if (!IsNested && IsInParallel)
      beginPhase();
    HasAssumedBarrier = Step == PossibleBarrier && HasSeveralThreads;
    break;
  case Lock:
    if (Second) {
      changeLock(First, true);
      acquire();
    }
    break;
  case Unlock:
    release();
    changeLock(First, false);
    break;
  case Flush:
    release();
    acquire();
    break;
  case ReduceBegin:
    Combining = !IsInParallel || (First && By.OfTeams.Kind == ShareKind::None)
                    ? Reduction::OfTeams
                    : Reduction::OfThreads;
    By.Locks.setCombining(true);
    Turn = 0;
    break;
  case ReduceEnd:
    Combining = Reduction::None;
    By.Locks.setCombining(false);
    Turn = 0;
    break;
  case ThreadQuery:
    KnowsThread = true;
    break;
  case TeamQuery:
    Own->KnowsNumber = KnowsTeam = true;
    break;
  case Local:
  case TeamName:
    if (!IsInParallel || Step == TeamName)
      Own->Memory.name(First, *pointerTo<const layout::RaceLocal>(Second));
    break;
  case Call:
    call(First, Second);
    break;
  case Task:
    Run->giveUp(SkipReason::RacesAfterTasks);
    break;
  case Unknown:
    Run->giveUp(SkipReason::RacesAfterUnknownCall,
                pointerTo<const char>(First));
    break;
  default:
    break;
  }
}

} // namespace ompxray::races
