#include "checks/races/Worker.h"

#include "support/LoadedObjects.h"

namespace ompxray::races {

using layout::RaceStep;

void Worker::begin(KernelRun &Kernel) {
  Run = &Kernel;
  Own = &OwnTeam;
  OwnTeam.Locals.clear();
  OwnTeam.KnowsNumber = OwnTeam.HasAcquired = false;
  Stack = {};
  Combining = Reduction::None;
  By = {};
  FirstIteration = Offset = Turn = NextThreads = ThreadLimit = 0;
  Leader = OpenCount = BeforePhase = 0;
  LockDepths = {};
  TeamCount = ThreadCount = 1;
  TeamConstructs = ThreadConstructs = 0;
  HasSeveralTeams = HasSeveralThreads = KnowsTeam = KnowsThread = false;
  HasAcquired = StartsAcquired = HasAssumedBarrier = false;
  IsInParallel = IsNested = IsSharing = Distributes = false;
  Combined.reset();
  Joins = nullptr;
  if (Kernel.WantsFootprint)
    Touched.start();
}

void Worker::beginKernel(KernelRun &Kernel, bool IsTeam, Address Frame) {
  begin(Kernel);
  HasSeveralTeams = IsTeam && !Kernel.L.HasOneTeam;
  StackTop = Frame;
}

void Worker::beginTeam(const Worker &Parent, std::uint64_t Member,
                       Address Frame) {
  begin(*Parent.Run);
  By.Team = static_cast<std::uint32_t>(Member);
  TeamCount = Member >> 32;
  HasSeveralTeams = !Run->L.HasOneTeam;
  ThreadLimit = Parent.ThreadLimit;
  StackTop = Frame;
}

void Worker::fork(Address Frame) {
  Forked = strand();
  Forked.StepsTeams = Forked.StepsThreads = false;
  const std::uint64_t Threads = std::exchange(NextThreads, 0);
  ForksSeveral = Threads != 1 && ThreadLimit != 1;
  if (IsInParallel) {
    if (ForksSeveral)
      Run->skip(SkipReason::RacesInNestedRegions);
    return;
  }
  const AddressRange Range{Frame, StackTop - Frame};
  const unsigned Generation = Run->Shared.generation();
  if (!StackCells || StackCells->Size < Range.Size ||
      StackGeneration != Generation)
    StackCells = std::make_unique<Shadow>(Range.Size);
  StackGeneration = Generation;
  OwnTeam.Stack = {Range, StackCells->Cells.get()};
}

// The parent waits for the region, and until then only end() changes it.
void Worker::beginThread(Worker &Parent, std::uint64_t Member) {
  begin(*Parent.Run);
  Own = Parent.Own;
  By = Parent.Forked;
  TeamCount = Parent.TeamCount;
  HasSeveralTeams = Parent.HasSeveralTeams;
  TeamConstructs = Parent.TeamConstructs;
  Combined = Parent.Combined;
  Stack = Own->Stack;
  IsInParallel = true;
  IsNested = Parent.IsInParallel;
  if (IsNested) {
    ThreadCount = Parent.ThreadCount;
    HasSeveralThreads = Parent.HasSeveralThreads;
    KnowsTeam = Parent.KnowsTeam;
    KnowsThread = Parent.KnowsThread;
    HasAcquired = Parent.HasAcquired;
    return;
  }
  By.Thread = static_cast<std::uint32_t>(Member);
  By.OfThreads = {};
  ThreadCount = Member >> 32;
  HasSeveralThreads = Parent.ForksSeveral;
  Joins = By.Thread == 0 ? &Parent : nullptr;
  beginPhase(By.Phase + 1);
}

void Worker::end() {
  if (Run->WantsFootprint)
    Run->addTouches(Touched);
  if (!Joins)
    return;
  Joins->By.Phase = By.Phase + 1;
  Joins->By.OfTeams.IsUniform &= By.OfTeams.IsUniform;
  Joins->changeStrand();
  Joins->BeforePhase = Run->Shared.segments().newest();
}

void Worker::beginPhase(std::uint32_t Phase) {
  changeStrand();
  By.Phase = Phase;
  BeforePhase = Run->Shared.segments().newest();
  KnowsTeam |= Own->KnowsNumber;
  HasAcquired = StartsAcquired = Own->HasAcquired;
}

/// Call it before By changes.
void Worker::changeStrand() {
  By = strand();
  FirstIteration += std::exchange(Offset, 0);
  Turn = Leader = OpenCount = 0;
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
  IsPlain = isInShare() && Combining == Reduction::None &&
            !(isOnlyTeam() && By.OfTeams.Kind == ShareKind::None) &&
            !(isOnlyThread() && By.OfThreads.Kind == ShareKind::None);
  const auto Known = std::span(Open).first(OpenCount);
  const auto Same = std::ranges::find_if(
      Known, [this](const auto &Entry) { return Entry.first == By.Locks; });
  Segments &All = Run->Shared.segments();
  Current = Same == Known.end() ? All.reserve() : Same->second;
  if (Same == Known.end() && Current) {
    Leader = Leader ? Leader : Current;
    All.define(Current, {By, Run->Number, Leader});
    Open[OpenCount < Open.size() ? OpenCount++ : Current % Open.size()] = {
        By.Locks, Current};
  }
  return Turn = Current ? turnOf(Current, Offset) : 0;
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
                std::clamp<std::uint64_t>(Chunk, 1, 1U << 31))};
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

void Worker::release() {
  if (!Run->Releases.load(std::memory_order_relaxed))
    Run->Releases = true;
  if (turn())
    Run->Shared.segments().noteRelease(By, Leader, Offset, BeforePhase);
}

void Worker::acquire() {
  HasAcquired = true;
  if (!Own->HasAcquired.load(std::memory_order_relaxed))
    Own->HasAcquired = Run->Acquires = true;
  // What a member draws outside any share can serve it as its number.
  if (!IsSharing && IsInParallel)
    KnowsThread = StartsAcquired = true;
  if (By.OfTeams.Kind == ShareKind::None && !KnowsTeam)
    Own->KnowsNumber = KnowsTeam = true;
}

// Guess: different locks hash to different bits. Two that share a bit count as
// one lock, so a race between their holders is missed.
void Worker::changeLock(std::uint64_t Lock, int Change) {
  const std::size_t Bit = hashOf(Lock) % LockDepths.size();
  LockDepths[Bit] += Change;
  By.Locks = (By.Locks & ~(1U << Bit)) | unsigned{LockDepths[Bit] != 0} << Bit;
  Turn = 0;
}

void Worker::addLocal(Address Begin, const layout::RaceLocal &Local) {
  std::erase_if(Own->Locals, [&](const auto &Older) {
    return AddressRange{Older.first, Older.second->Size}.overlaps(
        {Begin, Local.Size});
  });
  Own->Locals.emplace_back(Begin, &Local);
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
  case NumThreads:
    NextThreads = First;
    break;
  case ThreadLimit:
    this->ThreadLimit = First;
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
      beginPhase(By.Phase + 1);
    HasAssumedBarrier = Step == PossibleBarrier && HasSeveralThreads;
    break;
  case Lock:
    if (Second) {
      changeLock(First, 1);
      acquire();
    }
    break;
  case Unlock:
    release();
    changeLock(First, -1);
    break;
  case Flush:
    release();
    acquire();
    break;
  case ReduceBegin:
    Combining = !IsInParallel || (First && By.OfTeams.Kind == ShareKind::None)
                    ? Reduction::OfTeams
                    : Reduction::OfThreads;
    By.Locks |= ReductionLock;
    Turn = 0;
    break;
  case ReduceEnd:
    Combining = Reduction::None;
    By.Locks &= ~ReductionLock;
    Turn = 0;
    break;
  case ThreadQuery:
    KnowsThread = true;
    break;
  case TeamQuery:
    Own->KnowsNumber = KnowsTeam = true;
    break;
  case Local:
    if (!IsInParallel)
      addLocal(First, *pointerTo<const layout::RaceLocal>(Second));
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
