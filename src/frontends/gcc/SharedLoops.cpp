#include "frontends/gcc/SharedLoops.h"

#include "model/HostHeap.h"
#include "runtime/State.h"

namespace ompxray::gcc {

using layout::RaceStep;

// No frames are given: a kernel's own variables are those of one thread.
std::uint64_t SharedLoops::take(RaceStep Step, std::uint64_t First,
                                std::uint64_t Second) {
  const HostHeap::RuntimeScope Allocating;
  try {
    return Races ? Races->step(Step, First, Second, 0) : 0;
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
    Races = nullptr;
    IsRecording = false;
    return 0;
  }
}

void SharedLoops::record(layout::RaceSite &Site, Address Target,
                         std::uint64_t Last) {
  try {
    Races->Accesses.access(*Races->Innermost, Site, Target, Last);
  } catch (const std::exception &Failure) {
    noteOwnFailure(Failure);
  }
}

SharedLoops::SharedLoops(bool IsLauncher)
    : Races(IsLauncher ? ThreadLocal<races::KernelThread>::peek() : nullptr) {
  if (!take(RaceStep::KernelBegin, layout::RaceVersion))
    Races = nullptr;
  League = take(RaceStep::Fork, 1);
  take(RaceStep::TeamBegin, League, 0);
}

SharedLoops::~SharedLoops() {
  while (!Open.empty())
    end();
  take(RaceStep::RegionEnd);
  take(RaceStep::Join, League);
  take(RaceStep::KernelEnd);
}

void SharedLoops::begin(LoopLevel Level) {
  if (!Races)
    return;
  using enum LoopLevel;
  const bool HasThreads = isIn(Threads) || isIn(TeamsAndThreads);
  const bool Fits = Level == Lanes     ? HasThreads && !isIn(Lanes)
                    : Level == Threads ? !HasThreads
                                       : !HasThreads && !isIn(Teams);
  Loop &New = Open.emplace_back(Loop{.WasRecording = IsRecording});
  if (!Fits)
    return;
  New.Level = Level;
  IsRecording = false;
  if (Level == Lanes)
    take(RaceStep::LanesBegin);
  else if (Level != Threads)
    take(Level == Teams ? RaceStep::DistributeBegin : RaceStep::CombinedBegin);
  if (Level == Threads || Level == TeamsAndThreads) {
    New.Forker = take(RaceStep::Fork, 1);
    take(RaceStep::ThreadBegin, New.Forker, 0);
    take(RaceStep::StaticBegin);
  }
}

void SharedLoops::end() {
  if (Open.empty())
    return;
  const Loop Done = Open.back();
  Open.pop_back();
  if (Done.Forker) {
    take(RaceStep::ShareEnd, 1);
    take(RaceStep::RegionEnd);
    take(RaceStep::Join, Done.Forker);
  }
  if (Done.Level && Done.Level != LoopLevel::Threads)
    take(Done.Level == LoopLevel::Lanes ? RaceStep::LanesEnd
                                        : RaceStep::ShareEnd,
         1);
  IsRecording = Races && Done.WasRecording;
}

void SharedLoops::step(RaceStep Step, Address Object) {
  if (Step == RaceStep::ReduceBegin)
    IsInAtomic = std::exchange(IsRecording, false);
  else if (Step == RaceStep::ReduceEnd)
    IsRecording = std::exchange(IsInAtomic, false);
  else
    take(Step, Object, 1);
}

void SharedLoops::assign(AccessSite &Site, std::uint64_t Value) {
  const auto *Found =
      std::ranges::find_if(ScalarNames, [&Site](const layout::RaceLocal &Each) {
        return !Each.Name || std::string_view(Each.Name) == Site.Where.Variable;
      });
  if (!IsRecording || Found == ScalarNames.end())
    return;
  const std::size_t Index = Found - ScalarNames.begin();
  if (!Index && !Found->Name)
    take(RaceStep::TeamBlock, addressOf(Scalars.data()), sizeof Scalars);
  if (!Found->Name) {
    ScalarNames[Index] = {Site.Where.Variable, sizeof Scalars[0], 0};
    take(RaceStep::TeamName, addressOf(&Scalars[Index]), addressOf(Found));
  }
  record(Site.Race, addressOf(&Scalars[Index]), Value);
  Scalars[Index] = Value;
}

} // namespace ompxray::gcc
