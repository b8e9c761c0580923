#include "checks/races/Strand.h"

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

} // namespace

Concurrency concurrencyOf(Side First, Side Second, Freedom Free,
                          bool IsOfOneTeam) {
  const auto MayDiffer = [&](Share Strand::*Level) {
    return mayGoToTwo(First.By.*Level, First.IsUnconditional, Second.By.*Level,
                      Second.IsUnconditional);
  };
  if (First.By.Team != Second.By.Team)
    return IsOfOneTeam ? Concurrency::None : Concurrency::OfTeams;
  if (!IsOfOneTeam && Free.AmongTeams && MayDiffer(&Strand::OfTeams))
    return Concurrency::OfTeams;
  if (First.By.Phase != Second.By.Phase)
    return Concurrency::None;
  return First.By.Thread != Second.By.Thread ||
                 (Free.AmongThreads && MayDiffer(&Strand::OfThreads))
             ? Concurrency::OfThreads
             : Concurrency::None;
}

} // namespace ompxray::races
