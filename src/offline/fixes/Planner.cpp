#include "offline/fixes/Planner.h"

#include "offline/fixes/Plans.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string obstacleOf(const Fix &Planned) {
  static constexpr std::array Sentences{
      "",
#define OMPXRAY_OBSTACLE(Enumerator, Sentence) Sentence,
#include "offline/fixes/Obstacles.def"
  };
  return fmt::format(
      fmt::runtime(Sentences[static_cast<std::size_t>(Planned.Why)]),
      Planned.File);
}

std::string phraseOfStep(const FixStep &Step, const Place &Found) {
  using Action = FixStep::Action;
  const std::string Line =
      fmt::format("{}:{}", Step.Where.File, Step.Where.Line);
  const bool IsHere =
      Step.Where.File == Found.File && Step.Where.Line == Found.Line;
  switch (Step.What) {
  case Action::AddClause:
    return fmt::format("add {} {}", Step.Text,
                       IsHere ? "here" : "to the directive at " + Line);
  case Action::Replace:
    return fmt::format("write {} in place of {}{}", Step.Text, Step.Old,
                       IsHere ? "" : " at " + Line);
  case Action::InsertBefore:
    return fmt::format("add {} before {}", Step.Text, Line);
  case Action::InsertAfter:
    return fmt::format("add {} after {}", Step.Text, Line);
  case Action::RemoveDirective:
    break;
  }
  return IsHere ? "remove this directive" : "remove the directive at " + Line;
}

void describeFix(const Fix &Planned, Diagnostic &Into) {
  if (Planned.Loop) {
    if (const std::size_t At = Into.Fix.find(remedy::MapAroundLoop::Loop);
        At != std::string::npos)
      Into.Fix.replace(At, remedy::MapAroundLoop::Loop.size(),
                       "the loop " + phraseWithFunction(*Planned.Loop));
    Into.Related.push_back({"loop", *Planned.Loop});
  }
  // Copying what the host has not set either would only hide the mistake.
  if (Planned.Steps.empty() || Planned.Why == Obstacle::HostMayBeUnset ||
      Planned.Why == Obstacle::CopyIsDropped || Into.Wasted)
    return;
  std::vector<std::string> Steps;
  Steps.reserve(Planned.Steps.size());
  for (const FixStep &Step : Planned.Steps)
    Steps.push_back(phraseOfStep(Step, Into.Location));
  // Some obstacles hold up only the edits, or have been said already.
  const bool AdviceHolds = std::ranges::count(
      std::array{Obstacle::None, Obstacle::SharedLine, Obstacle::OtherEditFirst,
                 Obstacle::Downgraded},
      Planned.Why);
  Into.Fix = fmt::format("{}{}",
                         Into.Fix.starts_with(remedy::IfClauseCause)
                             ? remedy::IfClauseCause
                             : Planned.LeadIn,
                         fmt::join(Steps, ", and "));
  if (!AdviceHolds)
    Into.Fix += fmt::format("; but check it, since {}", obstacleOf(Planned));
}

bool claim(const std::vector<Edit> &Edits, const std::string &Variable,
           ClaimedEdits &Claimed) {
  for (const Edit &New : Edits)
    for (auto [Old, End] = Claimed.equal_range(New.File); Old != End; ++Old)
      if (conflict(New, Variable, Old->second.first, Old->second.second))
        return false;
  for (const Edit &New : Edits)
    Claimed.emplace(New.File, std::pair(New, Variable));
  return true;
}

} // namespace

PlannedEdits planEdits(ProgramSources &Sources, Diagnostic &Found,
                       ClaimedEdits &Claimed) {
  const Remedy &Facts = *Found.Mend;
  FixBuilder Edits(Sources, Facts);
  std::visit([&Edits](const auto &Needed) { plan(Edits, Needed); },
             Facts.Needed);
  Fix &Planned = Edits.Result;
  Edits.noteObstacle(Obstacle::Downgraded,
                     Facts.IsDoubtful && !Planned.Steps.empty());
  if (Planned.Why == Obstacle::None)
    Edits.noteObstacle(Obstacle::OtherEditFirst,
                       !claim(Planned.Edits, Found.Variable, Claimed));
  describeFix(Planned, Found);
  const bool AreExact = !Planned.Edits.empty() && Planned.Why == Obstacle::None;
  return {std::move(Planned.Edits), AreExact, obstacleOf(Planned)};
}

} // namespace ompxray
