#include "offline/fixes/Planner.h"

#include "offline/fixes/Plans.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

std::string obstacleOf(const Plan &Ways, const Fix &Planned) {
  static constexpr std::array Sentences{
      "",
#define OMPXRAY_OBSTACLE(Enumerator, Sentence) Sentence,
#include "offline/fixes/Obstacles.def"
  };
  return fmt::format(
      fmt::runtime(Sentences[static_cast<std::size_t>(Planned.Why)]),
      Ways.File);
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
  case Action::RemoveClause:
    return fmt::format("remove {} {}", Step.Text,
                       IsHere ? "here" : "from the directive at " + Line);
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

std::string phraseOfSteps(const Fix &Planned, const Place &Found) {
  std::vector<std::string> Steps;
  Steps.reserve(Planned.Steps.size());
  for (const FixStep &Step : Planned.Steps)
    Steps.push_back(phraseOfStep(Step, Found));
  return fmt::to_string(fmt::join(Steps, ", and "));
}

void describeFix(const Plan &Ways, const Fix &Planned, Diagnostic &Into) {
  if (Ways.Loop) {
    if (const std::size_t At = Into.Fix.find(remedy::MapAroundLoop::Loop);
        At != std::string::npos)
      Into.Fix.replace(At, remedy::MapAroundLoop::Loop.size(),
                       "the loop " + phraseWithFunction(*Ways.Loop));
    Into.Related.push_back({"loop", *Ways.Loop});
  }
  // Copying what the host has not set either would only hide the mistake.
  if (Planned.Steps.empty() || Planned.Why == Obstacle::HostMayBeUnset ||
      Planned.Why == Obstacle::CopyIsDropped ||
      Planned.Why == Obstacle::AlreadyThere || Into.Wasted)
    return;
  // Some obstacles hold up only the edits, or have been said already.
  const bool AdviceHolds = std::ranges::count(
      std::array{Obstacle::None, Obstacle::SharedLine, Obstacle::OtherEditFirst,
                 Obstacle::Downgraded},
      Planned.Why);
  Into.Fix = fmt::format("{}{}",
                         Into.Fix.starts_with(remedy::IfClauseCause)
                             ? remedy::IfClauseCause
                             : Planned.LeadIn,
                         phraseOfSteps(Planned, Into.Location));
  if (!AdviceHolds)
    Into.Fix +=
        fmt::format("; but check it, since {}", obstacleOf(Ways, Planned));
}

bool claim(const std::vector<Edit> &Edits, const std::string &Variable,
           ClaimedEdits &Claimed) {
  for (const Edit &New : Edits)
    for (auto [Old, End] = Claimed.equal_range(New.File); Old != End; ++Old)
      if (!std::ranges::count(Edits, Old->second.first) &&
          conflict(New, Variable, Old->second.first, Old->second.second))
        return false;
  for (const Edit &New : Edits)
    Claimed.emplace(New.File, std::pair(New, Variable));
  return true;
}

std::vector<Fix> fixesOf(Plan &Ways) {
  std::visit([&Ways](const auto &Needed) { plan(Ways, Needed); },
             Ways.Facts.Needed);
  return Ways.finish();
}

} // namespace

PlannedEdits planEdits(ProgramSources &Sources, Diagnostic &Found,
                       ClaimedEdits &Claimed) {
  Plan Ways(Sources, Found);
  Fix Planned = std::move(fixesOf(Ways)[0]);
  if (Planned.Why == Obstacle::None &&
      !claim(Planned.Edits, Found.Variable, Claimed))
    Planned.Why = Obstacle::OtherEditFirst;
  describeFix(Ways, Planned, Found);
  const bool AreExact = !Planned.Edits.empty() && Planned.Why == Obstacle::None;
  return {std::move(Planned.Edits), AreExact, obstacleOf(Ways, Planned)};
}

Candidates candidatesFor(ProgramSources &Sources, const Diagnostic &Found) {
  Plan Ways(Sources, Found);
  std::vector<Fix> All = fixesOf(Ways);
  Candidates Result{.Lack =
                        All[0].Edits.empty() ? obstacleOf(Ways, All[0]) : ""};
  for (Fix &Next : All)
    if (!Next.Edits.empty())
      Result.All.push_back({std::move(Next.Edits), phraseOfSteps(Next, {}),
                            Next.IsLocal, Next.Replaced});
  return Result;
}

} // namespace ompxray
