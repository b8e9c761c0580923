#include "checks/races/Detector.h"

#include "checks/races/Parties.h"
#include "support/SignalDelay.h"

#include <cstring>

namespace ompxray::races {
namespace {

using Reduction = Worker::Reduction;

/// Stores the value that the program is about to store, so that whoever finds
/// our record also finds our value. Returns whether it was there already.
[[gnu::always_inline]] inline bool
storeEarly(Address Target, std::uint64_t Size, std::uint64_t Value) {
  const auto As = [=]<class Word>(Word Narrow) {
    const bool IsSame =
        std::memcmp(pointerTo(Target), &Narrow, sizeof Narrow) == 0;
    if (!IsSame)
      std::memcpy(pointerTo(Target), &Narrow, sizeof Narrow);
    return IsSame;
  };
  return Size == 8   ? As(Value)
         : Size == 4 ? As(static_cast<std::uint32_t>(Value))
         : Size == 2 ? As(static_cast<std::uint16_t>(Value))
                     : As(static_cast<std::uint8_t>(Value));
}

/// The flags of the spilled records that may conflict with New.
std::uint64_t spilledAgainst(ShadowWord New) {
  return New.has(ShadowWord::Writes) ? ShadowWord::Spilled
                                     : ShadowWord::SpilledWrite;
}

bool isSameMember(const Strand &First, const Strand &Second) {
  return First.Team == Second.Team && First.Thread == Second.Thread;
}

/// Whatever is concurrent with Later from now on is so with First too, unless
/// First's own thread does it.
bool outlasts(const Strand &First, const Strand &Later, Concurrency With) {
  const auto IsSameWork = [&](Share Strand::*Level) {
    return (First.*Level).Kind == (Later.*Level).Kind &&
           (First.*Level).Construct == (Later.*Level).Construct;
  };
  return !(First.Locks & ~Later.Locks) &&
         (With != Concurrency::None ||
          (isSameMember(First, Later) && First.Phase == Later.Phase &&
           IsSameWork(&Strand::OfTeams) && IsSameWork(&Strand::OfThreads)));
}

} // namespace

void Detector::access(Worker &By, layout::RaceSite &Site, Address Target,
                      std::uint64_t Last) {
  SiteState &State = Sites[addressOf(&Site) / sizeof Site % Sites.size()];
  const std::uint64_t Turn = By.plainTurn();
  const Window &Around =
      By.Stack.Range.contains(Target) ? By.Stack : State.Around;
  if (!Turn || State.Site != &Site || State.Run != By.Run->Identity ||
      !State.IsPlain || !Around.Cells ||
      !Around.Range.contains({Target, Site.Size}) || Target % WordSize ||
      !--State.Countdown) [[unlikely]]
    return accessSlowly(State, By, Site, Target, Last);
  Cell *Word =
      Around.Cells + (Target / WordSize - Around.Range.Begin / WordSize);
  const ShadowWord New{Turn | State.Kind | ShadowWord::ByteMask};
  Access Made{By, State, Around, {Target, Site.Size}};
  Made.compareValue(*Word, Last);
  record(Made, Word[0], New, true);
  if (Site.Size > WordSize)
    record(Made, Word[1], New, true);
}

[[gnu::always_inline]] inline void
Detector::Access::compareValue(const Cell &First, std::uint64_t Value) {
  if (!storesValue())
    return;
  Seen = {First.load(std::memory_order_acquire)};
  StoresSameValue = storeEarly(Bytes.Begin, site().Size, Value);
}

[[gnu::noinline]] void Detector::accessSlowly(SiteState &State, Worker &By,
                                              layout::RaceSite &Site,
                                              Address Target,
                                              std::uint64_t Last) {
  const std::uint64_t Turn = By.turn();
  if (!Turn)
    return;
  const bool IsLocal = By.Stack.Range.contains(Target) && !Site.ByValue;
  if (State.Site != &Site || State.Run != By.Run->Identity ||
      !(IsLocal || State.Around.Range.contains(Target)))
    findWindow(State, *By.Run, Site, Target);
  else if (!State.Countdown)
    trySilence(State, *By.Run, Site);
  const Window &Around = IsLocal ? By.Stack : State.Around;
  const std::uint32_t Flags = Site.Flags;
  const bool Orders =
      (Flags & layout::RaceAtomic) && By.Combining == Reduction::None;

  if (Around.Cells && State.Kind) {
    State.Countdown -= State.Countdown != 0;
    Access Made{By,
                State,
                Around,
                {Target, std::min(Site.Size ? Site.Size : Last,
                                  Around.Range.end() - Target)}};
    const Address Origin =
        Site.ByValue ? Target : Around.Range.Begin / WordSize * WordSize;
    Cell *Word = Around.Cells + (Target - Origin) / WordSize;
    Made.compareValue(*Word, Last);
    if (Flags & layout::RaceWrites)
      checkReplicas(Made);
    const std::uint64_t Kind =
        Turn | State.Kind |
        (Orders || By.Combining == Reduction::OfTeams ? ShadowWord::Atomic : 0);
    for (std::uint64_t First = (Target - Origin) % WordSize,
                       End = First + Made.Bytes.Size;
         First < End; First = 0, End -= std::min(End, WordSize))
      record(Made, *Word++,
             {Kind | ((1U << std::min(End, WordSize)) - (1U << First))},
             By.isInShare());
    if (By.Run->WantsFootprint && Around.Of)
      By.Touched.add(Site, Made.Bytes, Around.Range, Last);
  }

  if (Orders && (Flags & layout::RaceWrites))
    By.release();
  if (Orders && (Flags & layout::RaceAcquires))
    By.acquire();
}

void Detector::trySilence(SiteState &State, KernelRun &Run,
                          layout::RaceSite &Site) {
  const SignalDelay Delay;
  State.HasBeenQuiet =
      !(Site.Flags & (layout::RaceWrites | layout::RaceAtomic)) &&
      State.Around.Of && !Run.WantsFootprint &&
      Run.Inputs.silence(Site, *State.Around.Of);
  State.Countdown = QuietInputs::FirstPatience;
}

void Detector::findWindow(SiteState &State, KernelRun &Run,
                          layout::RaceSite &Site, Address Target) {
  if (std::exchange(Generation, Run.Shared.generation()) != Generation)
    Verdicts = {};
  if (State.Site != &Site)
    State = {&Site};
  if (std::exchange(State.Run, Run.Identity) != Run.Identity) {
    State.Worst = Reported::Nothing;
    State.Countdown = State.HasBeenQuiet
                          ? QuietInputs::Patience
                          : std::max(State.Countdown, QuietInputs::Patience);
  }
  const bool Writes = Site.Flags & layout::RaceWrites;
  const auto Known =
      std::ranges::find_if(RecentWindows, [&](const auto &Entry) {
        return Entry.first == Run.Identity &&
               Entry.second.Range.contains(Target);
      });
  const std::atomic_ref Number(Site.Number);
  if (Known != RecentWindows.end() && Number && !Site.ByValue) {
    State.Around = Known->second;
  } else {
    const SignalDelay Delay;
    if (!Number && !Run.Shared.number(Site))
      Run.skip(SkipReason::RaceSiteLimit,
               std::to_string(1U << ShadowWord::SiteBits));
    State.Around = Run.windowFor(Site, Target);
    if (!Site.ByValue)
      RecentWindows[NextRecent++ % RecentWindows.size()] = {Run.Identity,
                                                            State.Around};
  }
  if (const Region *Output = State.Around.Of;
      Writes && Output && !Run.Inputs.hasWritten(*Output)) {
    const SignalDelay Delay;
    if (!Run.Inputs.noteWrite(*Output))
      Run.skip(SkipReason::RacesWithEarlyLoads,
               Output->Alloc.Name ? Output->Alloc.Name->Name : "some data");
  }
  State.Kind = Number ? std::uint64_t{Number} << ShadowWord::SiteShift |
                            (Writes ? ShadowWord::Writes : 0)
                      : 0;
  State.IsPlain = State.Kind && !Site.ByValue && !Run.WantsFootprint &&
                  !(Site.Flags & layout::RaceAtomic) &&
                  (Site.Size == WordSize || Site.Size == 2 * WordSize);
}

[[gnu::always_inline]] inline void Detector::record(const Access &Made,
                                                    Cell &Word, ShadowWord New,
                                                    bool IsInShare) {
  ShadowWord Old{Word.load(std::memory_order_acquire)};
  // In a share, a record that is lost to another thread's leaves many others.
  if (Old.segment() < Made.By.Run->Number && IsInShare)
    return Word.store(New.Bits, std::memory_order_release);
  if (Old.turn() == New.turn()) {
    if (Old.covers(New))
      return;
    if (New.covers(Old) && !Old.has(ShadowWord::Spilled) && IsInShare)
      return Word.store(New.Bits, std::memory_order_release);
    if ((Old.Bits ^ New.Bits) <= ShadowWord::ByteMask && IsInShare)
      return Word.store(Old.Bits | New.Bits, std::memory_order_release);
  } else if (Old.covers(New) && !Old.conflictsWith(New) &&
             !Old.has(spilledAgainst(New))) {
    const Outlasting Known = verdictFor(Old, New);
    if (Known.Old == Old.segment() && Known.New == New.segment() &&
        (!Known.NeedsSpill || Old.has(ShadowWord::Spilled)))
      return;
  }
  judge(Made, Word, Old, New);
}

[[gnu::noinline]] void Detector::judge(const Access &Made, Cell &Word,
                                       ShadowWord Old, ShadowWord New) {
  const std::uint32_t Kernel = Made.By.Run->Number;
  for (;;) {
    const std::uint64_t Spilled =
        Old.segment() < Kernel ? 0 : Old.Bits & ShadowWord::Spilled;
    ShadowWord Next{New.Bits | Spilled};
    if (Spilled & spilledAgainst(New))
      for (const ShadowWord Other : Made.By.Run->Shared.spill().of(Word))
        if (Other.conflictsWith(New))
          if (const auto Then = relate(Made, Other))
            conflict(Made, Other, New, *Then, Made.StoresSameValue);
    if (const auto Then = relate(Made, Old)) {
      // Guess: the value of a record that has only just come is unknown, and
      // counts as the same. If it differs, the race is downgraded as one that
      // stores the same value.
      if (Old.conflictsWith(New))
        conflict(Made, Old, New, *Then,
                 Made.StoresSameValue ||
                     (Made.storesValue() && Old.turn() != Made.Seen.turn()));
      const Strand Now = Made.By.strand();
      if (Old.covers(New) && outlasts(Then->By, Now, Then->With)) {
        const bool IsOfOther = !isSameMember(Then->By, Now);
        if (!Made.isOfOneTeam() || Then->By.Phase == Now.Phase)
          verdictFor(Old, New) = {Old.segment(), New.segment(), IsOfOther};
        Next = Old;
        if (IsOfOther && !Spilled)
          Next.Bits |= Made.By.Run->Shared.spill().add(Word, New);
      } else {
        Next.Bits = replace(Made, Word, Old, New, *Then).Bits | Spilled;
      }
    }
    if (Next.Bits == Old.Bits ||
        Word.compare_exchange_strong(Old.Bits, Next.Bits))
      return;
  }
}

/// Empty for a record of another kernel, or one whose strand is forgotten.
std::optional<Detector::Earlier> Detector::relate(const Access &Made,
                                                  ShadowWord Old) {
  const KernelRun &Run = *Made.By.Run;
  Earlier Then;
  if (Old.segment() < Run.Number ||
      !Run.Shared.segments().find(Old.segment(), Then.Work) ||
      Then.Work.Kernel != Run.Number)
    return std::nullopt;
  const auto IsUnconditional = [](const layout::RaceSite &Site) {
    return (Site.Flags & layout::RaceUnconditional) != 0;
  };
  Then.By = Then.Work.By.advancedBy(Old.offset());
  Then.With =
      concurrencyOf({Then.By, IsUnconditional(Run.Shared.site(Old.site()))},
                    {Made.By.strand(), IsUnconditional(Made.site())},
                    Made.By.freedom(), Made.isOfOneTeam());
  return Then;
}

/// Old goes to the Spill, if New does not stand for it and it may still race.
ShadowWord Detector::replace(const Access &Made, Cell &Word, ShadowWord Old,
                             ShadowWord New, const Earlier &Then) {
  constexpr std::uint64_t Differences =
      ShadowWord::ByteMask | ShadowWord::Spilled;
  if (!((Old.Bits ^ New.Bits) & ~Differences))
    return {New.Bits | Old.bytes()};
  const bool MayRace = Then.With != Concurrency::None ||
                       Then.By.Phase == Made.By.strand().Phase ||
                       (Made.By.hasSeveralTeams() && !Made.isOfOneTeam());
  if (MayRace && !New.covers(Old))
    New.Bits |= Made.By.Run->Shared.spill().add(Word, Old);
  return New;
}

void Detector::conflict(const Access &Made, ShadowWord Old, ShadowWord New,
                        const Earlier &Then, bool IsSameValue) {
  if (Then.With == Concurrency::None || Made.State.Worst == Reported::Race)
    return;
  KernelRun &Run = *Made.By.Run;
  const Strand Now = Made.By.strand();
  // Locks and critical regions exclude only the threads of one team.
  if (Then.With == Concurrency::OfThreads && (Then.By.Locks & Now.Locks))
    return;
  if (Made.By.hasAcquired() && !(Then.By.Locks && Now.Locks) &&
      Run.Shared.segments().isReleased(Then.Work, Old.offset())) {
    if (!Run.HasExcused.load(std::memory_order_relaxed))
      Run.HasExcused = true;
    return;
  }
  const layout::RaceSite &Other = Run.Shared.site(Old.site());
  // Nobody sees the last value of a scalar that was passed by value.
  if (Made.site().ByValue && Old.has(ShadowWord::Writes) &&
      New.has(ShadowWord::Writes) && !(Made.site().Flags & layout::RaceUpdates))
    return;
  const bool IsOfTeams = Then.With == Concurrency::OfTeams;
  const bool WritesSameValue =
      Old.has(ShadowWord::Writes) && New.has(ShadowWord::Writes) &&
      !(Other.Flags & layout::RaceUpdates) &&
      (Made.storesValue()
           ? IsSameValue
           : Made.site().Flags & Other.Flags & layout::RaceStoresConstant);
  if (Run.HasGivenUp || (Made.State.Worst == Reported::Harmless &&
                         (WritesSameValue || !New.has(ShadowWord::Writes))))
    return;
  const SignalDelay Delay;
  report(Made, {.L = Run.L,
                .First = partyOf(Other, Then.By, IsOfTeams),
                .Second = partyOf(Made.site(), Now, IsOfTeams),
                .IsBetweenTeams = IsOfTeams,
                .WritesSameValue = WritesSameValue});
}

/// Where only one member runs, an update that each member would make has nobody
/// to conflict with.
void Detector::checkReplicas(const Access &Made) {
  const Worker &By = Made.By;
  const std::uint32_t Flags = Made.site().Flags;
  const bool Combines = By.Combining == Reduction::OfThreads;
  if (!(Combines || (Flags & layout::RaceUpdates)) ||
      By.Combining == Reduction::OfTeams ||
      Made.State.Worst == Reported::Race || By.Run->HasGivenUp)
    return;
  const Strand Now = By.strand();
  const auto AllGetHere = [&](const Share &Work) {
    return Work.Kind == ShareKind::None &&
           (Work.IsUniform || Combines || (Flags & layout::RaceUnconditional));
  };
  const bool IsOfTeams =
      By.isOnlyTeam() && !Made.isOfOneTeam() && AllGetHere(Now.OfTeams);
  if (!IsOfTeams &&
      !(By.isOnlyThread() && !Now.Locks && AllGetHere(Now.OfThreads)))
    return;
  const SignalDelay Delay;
  const KernelParty Each = partyOf(Made.site(), Now, IsOfTeams);
  report(Made, {.L = By.Run->L,
                .First = Each,
                .Second = Each,
                .IsBetweenTeams = IsOfTeams,
                .IsReplicated = true});
}

void Detector::report(const Access &Made, KernelRace Found) {
  Found.Bytes = Made.Bytes;
  if (Made.Around.Of)
    Found.Holder = Made.Around.Of->Alloc;
  else
    Found.Local = localAt(*Made.By.Own, Made.site(), Made.Bytes.Begin);
  Made.State.Worst = Found.isHarmless() ? Reported::Harmless : Reported::Race;
  Made.By.Run->add(std::move(Found));
}

} // namespace ompxray::races
