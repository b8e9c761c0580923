#include "offline/fixes/Plan.h"

#include "offline/analysis/Ranking.h"
#include "offline/fixes/Columns.h"
#include "source/Suffixes.h"

namespace ompxray {

void Plan::noteObstacle(Obstacle Why, bool Applies) {
  if (Applies && Doubt == Obstacle::None)
    Doubt = Why;
}

void Plan::noteLack(Obstacle Why, bool Applies) {
  if (Applies && Lack == Obstacle::None)
    Lack = Why;
}

std::optional<SourcePoint> Plan::pointAt(const Place &Where) {
  if (Where == Place{})
    return std::nullopt;
  const auto [Outlined, Why] = Sources.open(Facts, Where);
  if (Lack == Obstacle::None)
    File = Where.File;
  noteLack(Why);
  if (!Outlined)
    return std::nullopt;
  Opened.emplace(Outlined, Where.File);
  auto Point = SourcePoint::of(Outlined, Where);
  noteLack(Outlined->Unit->HasCommand ? Obstacle::NotInOutline
                                      : Obstacle::NoCommand,
           !Point);
  return Point;
}

std::optional<SourceDirective> Plan::directiveAt(const Place &Where) {
  const auto Point = pointAt(Where);
  if (!Point)
    return std::nullopt;
  for (const SourceDirective &Next : Point->directives())
    if (!Next->IsInMacro && Next.At.line() <= Where.Line &&
        Where.Line <= Point->source().lineAt(Next->Where.End))
      return Next;
  noteLack(isFortranFile(Where.File) ? Obstacle::NoFortranDirective
           : !Point->unit().HasCommand && Point->Function->HasConditionalCode
               ? Obstacle::NoCommand
               : Obstacle::InMacro);
  return std::nullopt;
}

SourceStack Plan::stackOf(std::span<const Place> Places) {
  const Obstacle Before = Lack;
  SourceStack Stack;
  for (const Place &Frame : Places)
    if (auto At = pointAt(Frame))
      Stack.push_back(std::move(*At));
  // A stack also has the frames of libraries.
  if (!Stack.empty())
    Lack = Before;
  return Stack;
}

std::optional<SourcePoint>
Plan::pointOf(const OutlinedUnit::Site &Where) const {
  for (const auto &[Outlined, Name] : Opened)
    if (Outlined->Source.Path == Where.In->Path &&
        std::ranges::any_of(Outlined->Unit->Functions, [&](const auto &Next) {
          return &Next == Where.In;
        }))
      return SourcePoint{Outlined, Where.In, Where.Step->Where.Begin, Name};
  return std::nullopt;
}

void Plan::adopt(FixBuilder Trial) {
  Ways.emplace_back(std::move(Trial)).noteObstacle(Doubt);
}

FixBuilder &Plan::way() {
  adopt({});
  return Ways.back();
}

FixBuilder &Plan::guess() {
  FixBuilder &Begun = way();
  Begun.noteObstacle(Obstacle::Unproven);
  return Begun;
}

std::vector<Fix> Plan::finish() {
  std::vector<Fix> All;
  for (FixBuilder &Way : Ways) {
    Way.noteObstacle(Obstacle::Downgraded, Facts.IsDoubtful);
    Fix Next = std::move(Way).finish();
    if (Next.Why == Obstacle::MayMeanOldValues ||
        Next.Why == Obstacle::MayMeanUnsent)
      Next.Replaced = OldValues::SeemMeant;
    else if (Next.Why != Obstacle::None)
      Next.Replaced = std::max(Next.Replaced, OldValues::AreUnknown);
    for (const auto &[Outlined, Name] : Opened)
      keepWithinColumns(Outlined->Source, Next.Edits);
    const auto IsSame = [&Next](const Fix &Other) {
      return Other.Edits == Next.Edits;
    };
    if ((!Next.Steps.empty() || Next.Why == Obstacle::InMacro) &&
        std::ranges::none_of(All, IsSame))
      All.push_back(std::move(Next));
  }
  moveToFront(All, [](const Fix &Next) { return !Next.Edits.empty(); });
  All.push_back({.Why = Lack != Obstacle::None ? Lack : Doubt});
  return All;
}

} // namespace ompxray
