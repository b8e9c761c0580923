#include "checks/races/Strand.h"

#include "checks/races/Footprint.h"

namespace ompxray::races {
namespace {

bool goesToFirstThread(const Share &Work) {
  return Work.Kind == ShareKind::Masked ||
         (Work.IsStatic && Work.Iteration < Work.Chunk);
}

/// For two pieces of work that one member did. Code outside any share runs on
/// all members, unless it depends on what a share has left behind.
bool mayGoToTwo(const Share &First, bool FirstIsUnconditional,
                const Share &Second, bool SecondIsUnconditional) {
  if (First.Kind == ShareKind::None)
    return Second.Kind != ShareKind::None &&
           (First.IsUniform || FirstIsUnconditional);
  if (Second.Kind == ShareKind::None)
    return SecondIsUnconditional;
  if (goesToFirstThread(First) && goesToFirstThread(Second))
    return false;
  return First.Shape != Second.Shape ||
         First.Iteration / First.Chunk != Second.Iteration / Second.Chunk;
}

/// Lanes keep the order of the loop's statements, so a later iteration may
/// depend on an earlier statement.
bool mayShareVector(Side First, Side Second) {
  const Lane &Earlier = First.By.OfLanes, &Later = Second.By.OfLanes;
  const std::uint32_t Distance = Later.Iteration - Earlier.Iteration;
  return Earlier.Loop && Earlier.Loop == Later.Loop && Distance &&
         (!Later.SafeLength || Distance < Later.SafeLength) &&
         First.Site.Function == Second.Site.Function &&
         First.Site.Position >= Second.Site.Position;
}

bool isInCombinedLoop(const Strand &By) {
  return By.OfTeams.Kind == ShareKind::Iteration &&
         By.OfThreads.Kind == ShareKind::Iteration;
}

} // namespace

Concurrency concurrencyOf(Side First, Side Second, Freedom Free, Reach Of) {
  const auto MayDiffer = [&](Share Strand::*Level) {
    return mayGoToTwo(
        First.By.*Level, First.Site.Flags & layout::RaceUnconditional,
        Second.By.*Level, Second.Site.Flags & layout::RaceUnconditional);
  };
  const bool IsOneTeam = First.By.Team == Second.By.Team;
  if (Of == Reach::AllTeams &&
      (!IsOneTeam || (Free.AmongTeams && MayDiffer(&Strand::OfTeams))))
    return Concurrency::OfTeams;
  // With fewer teams, one would have had both iterations.
  if (!IsOneTeam)
    return Of == Reach::ByValue && Free.AmongThreads &&
                   isInCombinedLoop(First.By) && isInCombinedLoop(Second.By)
               ? Concurrency::OfThreads
               : Concurrency::None;
  if (First.By.Phase != Second.By.Phase)
    return Concurrency::None;
  if (First.By.Thread != Second.By.Thread ||
      (Free.AmongThreads && MayDiffer(&Strand::OfThreads)))
    return Concurrency::OfThreads;
  return mayShareVector(First, Second) ? Concurrency::OfLanes
                                       : Concurrency::None;
}

KernelParty partyOf(Side Made, Concurrency With) {
  const Strand &By = Made.By;
  Share Work = With == Concurrency::OfTeams ? By.OfTeams : By.OfThreads;
  if (With == Concurrency::OfLanes)
    Work = {.Kind = ShareKind::Iteration, .Iteration = By.OfLanes.Iteration};
  return {describeSite(Made.Site),
          By.Team,
          By.Thread,
          Work.Kind,
          Work.Iteration,
          Work.Construct,
          By.Locks.hasProgramsLock(),
          By.Locks.combines()};
}

} // namespace ompxray::races
