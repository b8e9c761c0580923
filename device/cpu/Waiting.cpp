#include "Waiting.h"

#include <algorithm>
#include <sched.h>

namespace ompxray::cpu {
namespace {

using Cause = layout::MissedBarrier::Cause;

struct BarrierWaiter : Waiter {
  std::uint32_t Number;
  const Ident *Where;
};

const BarrierWaiter *waiterAt(const Waiter *Entry) {
  return static_cast<const BarrierWaiter *>(Entry);
}

void suspend(Thread &Self, Waiter &Entry) {
  Self.team().Active->Threads->suspend(Entry);
  Current = &Self;
  if (Self.Strand)
    ompxray_race_step(layout::RaceStep::Resume, Self.Strand, 0);
}

const char *textOf(const Ident *Where) { return Where ? Where->Text : nullptr; }

void report(Team &Of, const layout::MissedBarrier &Found) {
  static constinit std::atomic_flag IsBusy;
  // CUDA's style allows threads to leave early.
  if (!Of.Launch || (Of.IsBare && Found.Why != Cause::HoldsLock))
    return;
  while (IsBusy.test_and_set(std::memory_order_acquire))
    sched_yield();
  if (layout::MissedBarrier &Known = Of.Launch->Missed;
      Known.Why == Cause::None || Found.Team < Known.Team)
    Known = Found;
  IsBusy.clear(std::memory_order_release);
}

/// Why is the cause if too few have come.
void releaseBarrier(Region &In, Cause Why) {
  layout::MissedBarrier Found{In.Arrived == In.Size ? Cause::None : Why,
                              In.Own.Number, 0, In.Size,
                              textOf(waiterAt(In.AtBarrier.front())->Where)};
  for (const Waiter *Each = In.AtBarrier.front(); Each; Each = Each->Next)
    if (const char *Text = textOf(waiterAt(Each)->Where); Text == Found.Where)
      ++Found.Arrived;
    else if (!Found.Other)
      Found.Other = Text;
  if (Found.Why == Cause::None && Found.Where && Found.Other)
    Found.Why = Cause::OthersElsewhere;
  if (Found.Why != Cause::None)
    report(In.Own, Found);
  In.Arrived = 0;
  In.Threads->Ready.takeAllOf(In.AtBarrier);
  In.Own.noteProgress();
}

} // namespace

void waitAtBarrier(Thread &Self, const Ident *Where) {
  Region &In = Self.In;
  if (In.Size == 1)
    return;
  BarrierWaiter Entry{{}, Self.Number, Where};
  In.AtBarrier.push(Entry);
  if (++In.Arrived + In.EndedCount == In.Size)
    releaseBarrier(In, Cause::OthersEnded);
  suspend(Self, Entry);
}

void leaveBarriers(Thread &Ending) {
  Region &In = Ending.In;
  In.Ended[Ending.Number] = true;
  In.Own.noteProgress();
  if (In.Arrived + ++In.EndedCount == In.Size && In.Arrived)
    releaseBarrier(In, Cause::OthersEnded);
}

bool isAtBarrier(const Team &Of, std::uint32_t Number) {
  const Waiter *Each = Of.Active ? Of.Active->AtBarrier.front() : nullptr;
  while (Each && waiterAt(Each)->Number != Number)
    Each = Each->Next;
  return Each != nullptr;
}

void breakBarrier(Team &Of) { releaseBarrier(*Of.Active, Cause::HoldsLock); }

void takeTurns(Thread &Self) {
  Fibers *Threads = Self.team().Active ? Self.team().Active->Threads : nullptr;
  if (!Threads || !Threads->canRunAnother())
    return;
  Waiter Entry;
  Threads->Ready.push(Entry);
  raceStep(Self, layout::RaceStep::Yield);
  suspend(Self, Entry);
}

void giveWay(Thread &Self) {
  constexpr std::uint32_t RoundsUntilWaiting = 16;
  Team &Own = Self.team();
  const std::uint32_t Round = Own.Active ? Own.Active->Size : 1;
  if (++Own.IdleTurns % (2 * Round) == 0) {
    if (Own.Of && !Own.IsWaiting &&
        Own.IdleTurns >= RoundsUntilWaiting * Round) {
      Own.IsWaiting = true;
      Own.Of->countWaiting(1);
    }
    sched_yield();
  }
  takeTurns(Self);
}

void poll(Thread &Self, std::uint64_t Seen) {
  // A loop may look at more things than a thread remembers.
  constexpr std::uint32_t RepeatsInTurn = 8, NewsInTurn = 1024;
  const auto Hash = static_cast<std::uint32_t>(Seen * 0x9e3779b97f4a7c15 >> 32);
  if (std::ranges::find(Self.Polled, Hash) != Self.Polled.end()) {
    if (++Self.RepeatedPolls % RepeatsInTurn == 0)
      giveWay(Self);
    return;
  }
  Self.Polled[Self.NewPolls++ % Self.Polled.size()] = Hash;
  if (Self.NewPolls % NewsInTurn == 0)
    giveWay(Self);
}

} // namespace ompxray::cpu
