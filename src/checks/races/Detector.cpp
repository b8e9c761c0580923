#include "checks/races/Detector.h"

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

/// The flags of the spilled records that may conflict with New. A plain write
/// is never spilled for an atomic one.
std::uint64_t spilledAgainst(ShadowWord Old, ShadowWord New) {
  const bool AreAtomic = Old.Bits & New.Bits & ShadowWord::Atomic;
  return (New.has(ShadowWord::Writes) ? ShadowWord::SpilledRead : 0) |
         (AreAtomic ? 0 : ShadowWord::SpilledWrite);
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
  return First.Locks.isWithin(Later.Locks) &&
         (With > Concurrency::OfLanes ||
          (isSameMember(First, Later) && First.Phase == Later.Phase &&
           First.OfLanes.Loop == Later.OfLanes.Loop &&
           IsSameWork(&Strand::OfTeams) && IsSameWork(&Strand::OfThreads)));
}

} // namespace

void Detector::access(Worker &By, layout::RaceSite &Site, Address Target,
                      std::uint64_t Last) {
  SiteState &State = Sites[addressOf(&Site) / sizeof Site % Sites.size()];
  const std::uint64_t Turn = By.plainTurn();
  const Window *OfTeam = By.teamWindowAt(Target);
  const Window &Around = OfTeam ? *OfTeam : State.Around;
  if (!Turn || State.Site != &Site || State.Run != By.Run->Identity ||
      !Around.Range.contains({Target, Site.Size})) [[unlikely]]
    return accessSlowly(State, By, Site, Target, Last);
  if (!Around.Cells && !(Site.Flags & layout::RaceAtomic))
    return;
  if (!State.IsPlain || !Around.Cells ||
      Target % WordSize + std::min<std::uint64_t>(Site.Size, WordSize) >
          WordSize ||
      (!OfTeam && !--State.Countdown)) [[unlikely]]
    return accessSlowly(State, By, Site, Target, Last);
  Cell *Word =
      Around.Cells + (Target / WordSize - Around.Range.Begin / WordSize);
  const ShadowWord New{
      Turn | State.Kind |
      (((1U << Site.Size) - 1) << Target % WordSize & ShadowWord::ByteMask)};
  Access Made{By,
              State,
              Around,
              {Target, Site.Size},
              OfTeam ? Reach::OneTeam : Reach::AllTeams,
              Last};
  Made.compareValue(*Word);
  record(Made, Word[0], New);
  if (Site.Size > WordSize)
    record(Made, Word[1], New);
}

[[gnu::always_inline]] inline void
Detector::Access::compareValue(const Cell &First) {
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
  const Window *OfTeam = Site.ByValue ? nullptr : By.teamWindowAt(Target);
  if (State.Site != &Site || State.Run != By.Run->Identity ||
      !(OfTeam || State.Around.Range.contains(Target)))
    findWindow(State, *By.Run, Site, Target);
  else if (!State.Countdown)
    trySilence(State, *By.Run, Site);
  const Window &Around = OfTeam ? *OfTeam : State.Around;
  const std::uint32_t Flags = Site.Flags;
  const bool Orders =
      (Flags & layout::RaceAtomic) && By.Combining == Reduction::None;

  // A scalar's one race is known, and it may well be a loop's counter.
  if (Site.ByValue && Around.Cells && Around.Cells[KernelRun::ReportedCell])
    State.Around = {{0, ~Address{0}}};
  if (Around.Cells && State.Kind) {
    State.Countdown -= State.Countdown != 0;
    Access Made{By,
                State,
                Around,
                {Target, std::min(Site.Size ? Site.Size : Last,
                                  Around.Range.end() - Target)},
                Site.ByValue ? Reach::ByValue
                : OfTeam     ? Reach::OneTeam
                             : Reach::AllTeams,
                Last};
    const Address Origin =
        Site.ByValue ? Target : Around.Range.Begin / WordSize * WordSize;
    Cell *Word = Around.Cells + (Target - Origin) / WordSize;
    Made.compareValue(*Word);
    const std::uint64_t Kind =
        Turn | State.Kind |
        (Orders || By.Combining == Reduction::OfTeams ? ShadowWord::Atomic : 0);
    for (std::uint64_t First = (Target - Origin) % WordSize,
                       End = First + Made.Bytes.Size;
         First < End; First = 0, End -= std::min(End, WordSize))
      record(Made, *Word++,
             {Kind | ((1U << std::min(End, WordSize)) - (1U << First))});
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
                  std::has_single_bit(Site.Size) && Site.Size <= 2 * WordSize;
}

// Two teams that reach a word at the same instant may lose one record.
[[gnu::always_inline]] inline void
Detector::record(const Access &Made, Cell &Word, ShadowWord New) {
  ShadowWord Old{Word.load(std::memory_order_acquire)};
  if (Old.segment() < Made.firstLiveSegment())
    return Word.store(New.Bits, std::memory_order_release);
  if (Old.turn() == New.turn()) {
    if (Old.covers(New))
      return;
    if (New.covers(Old) && !Old.has(ShadowWord::Spilled))
      return Word.store(New.Bits, std::memory_order_release);
    if ((Old.Bits ^ New.Bits) <= ShadowWord::ByteMask)
      return Word.store(Old.Bits | New.Bits, std::memory_order_release);
  } else if (Old.covers(New) && !Old.conflictsWith(New) &&
             !Old.has(spilledAgainst(Old, New))) {
    const Outlasting Known = verdictFor(Old, New);
    if (Known.Old == Old.segment() && Known.New == New.segment() &&
        (!Known.NeedsSpill || Old.has(ShadowWord::Spilled)))
      return;
  }
  judge(Made, Word, Old, New);
}

[[gnu::noinline]] void Detector::judge(const Access &Made, Cell &Word,
                                       ShadowWord Old, ShadowWord New) {
  for (;;) {
    const std::uint64_t Spilled = Old.segment() < Made.firstLiveSegment()
                                      ? 0
                                      : Old.Bits & ShadowWord::Spilled;
    ShadowWord Next{New.Bits | Spilled};
    if (Spilled & spilledAgainst(Old, New))
      for (const ShadowWord Other : Made.By.Run->Shared.spill().of(Word))
        if (Other.conflictsWith(New))
          if (const auto Then = relate(Made, Other))
            conflict(Made, Other, New, *Then);
    if (const auto Then = relate(Made, Old)) {
      if (Old.conflictsWith(New))
        conflict(Made, Old, New, *Then);
      const Strand Now = Made.By.strand();
      if (Old.covers(New) && outlasts(Then->By, Now, Then->With)) {
        // Old's own thread may still come back, and write.
        const bool NeedsSpill =
            Then->By.Team != Now.Team ||
            (Made.By.Own->Interleaves && Then->By.Thread != Now.Thread);
        if (Made.Of == Reach::AllTeams || Then->By.Phase == Now.Phase)
          verdictFor(Old, New) = {Old.segment(), New.segment(), NeedsSpill};
        Next = Old;
        if (NeedsSpill && !Spilled)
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
  if (Old.segment() < Made.firstLiveSegment() ||
      !Run.Shared.segments().find(Old.segment(), Then.Work) ||
      Then.Work.Kernel != Run.Number)
    return std::nullopt;
  Then.By = Then.Work.By.advancedBy(Old.offset());
  Then.With = concurrencyOf({Then.By, Run.Shared.site(Old.site())},
                            {Made.By.strand(), Made.site()}, Made.By.freedom(),
                            Made.Of);
  return Then;
}

/// Old goes to the Spill, if New does not stand for it and it may still race.
ShadowWord Detector::replace(const Access &Made, Cell &Word, ShadowWord Old,
                             ShadowWord New, const Earlier &Then) {
  constexpr std::uint64_t Differences =
      ShadowWord::ByteMask | ShadowWord::Spilled;
  if (!((Old.Bits ^ New.Bits) & ~Differences))
    return {New.Bits | Old.bytes()};
  const bool MayRace =
      Then.With != Concurrency::None ||
      Then.By.Phase == Made.By.strand().Phase ||
      (Made.By.hasSeveralTeams() && Made.Of == Reach::AllTeams);
  if (MayRace && !New.covers(Old))
    New.Bits |= Made.By.Run->Shared.spill().add(Word, Old);
  return New;
}

/// Of two writes. Empty if the values came too close together to be compared.
std::optional<bool> Detector::storesSameValue(const Access &Made,
                                              ShadowWord Old) {
  const layout::RaceSite &Own = Made.site(),
                         &Other = Made.By.Run->Shared.site(Old.site());
  const bool AreConstants =
      Own.Flags & Other.Flags & layout::RaceStoresConstant;
  if (Other.Flags & layout::RaceUpdates)
    return false;
  if (!Made.storesValue() || (AreConstants && &Own == &Other))
    return AreConstants;
  // A record that has only just come may be of a store that came after ours.
  const bool IsRecent =
      Old.turn() != Made.Seen.turn() && !Made.Seen.has(ShadowWord::Spilled);
  if (IsRecent && !storeEarly(Made.Bytes.Begin, Own.Size, Made.Value))
    return false;
  return IsRecent && !Made.StoresSameValue
             ? std::nullopt
             : std::optional(Made.StoresSameValue);
}

void Detector::conflict(const Access &Made, ShadowWord Old, ShadowWord New,
                        const Earlier &Then) {
  KernelRun &Run = *Made.By.Run;
  if (Then.With == Concurrency::None || Made.State.Worst == Reported::Race ||
      Run.HasGivenUp)
    return;
  const Strand Now = Made.By.strand();
  // Locks and critical regions exclude only the threads of one team.
  if (Then.With == Concurrency::OfThreads &&
      Then.By.Locks.intersects(Now.Locks))
    return;
  if (Then.With != Concurrency::OfLanes && Made.By.hasAcquired() &&
      (Then.By.Locks.isEmpty() || Now.Locks.isEmpty()) &&
      Run.Shared.segments().isReleased(Then.Work, Old.offset())) {
    if (!Run.HasExcused.load(std::memory_order_relaxed))
      Run.HasExcused = true;
    return;
  }
  const bool BothWrite =
      Old.has(ShadowWord::Writes) && New.has(ShadowWord::Writes);
  // Nobody sees the last value of a scalar that was passed by value.
  if (Made.site().ByValue && BothWrite &&
      !(Made.site().Flags & layout::RaceUpdates))
    return;
  const auto IsSame = BothWrite ? storesSameValue(Made, Old) : false;
  if (!IsSame || (Made.State.Worst == Reported::Harmless &&
                  (*IsSame || !New.has(ShadowWord::Writes))))
    return;
  const SignalDelay Delay;
  report(Made,
         {.L = Run.L,
          .First = partyOf({Then.By, Run.Shared.site(Old.site())}, Then.With),
          .Second = partyOf({Now, Made.site()}, Then.With),
          .IsBetweenTeams = Then.With == Concurrency::OfTeams,
          .IsBetweenLanes = Then.With == Concurrency::OfLanes,
          .WritesSameValue = *IsSame});
}

void Detector::report(const Access &Made, KernelRace Found) {
  Found.Bytes = Made.Bytes;
  if (Made.Around.Of && Made.Around.Of->IsWhole)
    Found.Holder = Made.Around.Of->Alloc;
  else if (Made.site().ByValue)
    Found.Local = {.Name = Made.site().ByValue, .IsByValue = true};
  else
    Found.Local = Made.By.Own->Memory.localAt(Made.Bytes.Begin)
                      .value_or(SharedLocal{Made.site().Where->Variable});
  if (Made.site().ByValue && !Found.isHarmless())
    Made.Around.Cells[KernelRun::ReportedCell] = 1;
  Made.State.Worst = Found.isHarmless() ? Reported::Harmless : Reported::Race;
  Made.By.Run->add(std::move(Found));
}

} // namespace ompxray::races
