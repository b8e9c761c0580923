// Plans the exit directive for a mapping that outlives its host data.
#include "offline/fixes/Plans.h"

namespace ompxray {
namespace {

void unmapAt(FixBuilder &Edits, const remedy::Unmap &Facts,
             const SourcePoint &In, FunctionOutline::Anchor Where) {
  const auto Exit = Facts.IsHeld
                        ? std::nullopt
                        : directiveFor(Edits, Facts.Data, In.at(Where.At),
                                       "target exit data map(delete: ");
  if (!Exit)
    return Edits.noteObstacle(Obstacle::NoPlace);
  // An exit directive that is there already has to move, or lacks a reference.
  for (const SourceDirective &Other : In.directives())
    Edits.noteObstacle(
        Obstacle::OtherDirective,
        !Other->itemsOn(partsOfItem(Facts.Data.Item).Base).empty() &&
            (Other->has("exit") || Other.At.At > Where.At));
  Edits.insertDirective(In, Where, *Exit);
}

/// A parameter's array belongs to a caller.
bool isOwnVariable(const FunctionOutline &Function, const std::string &Item) {
  const ListItem Parts = partsOfItem(Item);
  return std::ranges::count(
             std::span(Function.Locals).subspan(Function.ParameterCount),
             Parts.Root, &FunctionOutline::Local::Name) &&
         (Parts.Base == Item ||
          std::ranges::count(Function.Allocations, Parts.Base,
                             &FunctionOutline::Allocation::Name));
}

} // namespace

void plan(FixBuilder &Edits, const remedy::UnmapBeforeFree &Facts) {
  for (const SourcePoint &Frame : Edits.outlinedStack())
    for (const Span &Statement :
         Frame.hostCode() ? Frame.hostCode()->Statements : std::vector<Span>{})
      if (Frame.at(Statement.Begin).line() == Frame.line() &&
          std::ranges::count(Frame.Function->Deallocations, Statement.Begin,
                             &Span::Begin))
        return unmapAt(Edits, Facts, Frame, {Statement.Begin});
}

void plan(FixBuilder &Edits, const remedy::UnmapBeforeReturn &Facts) {
  const auto Maps = Edits.directiveAt(Facts.Data.MappedAt);
  if (!Maps || (*Maps)->IsFortran)
    return;
  const FunctionOutline &Function = *Maps->At.Function;
  if (Function.ReturnsEarly || !isOwnVariable(Function, Facts.Data.Item))
    return;
  for (const FunctionOutline::HostCode &Code : Function.HostCodes)
    if (!Code.IsCondition &&
        Code.Statements.back().Begin == Function.LastStatement)
      return unmapAt(Edits, Facts, Maps->At, Code.Last);
  if (!Function.EndsWithReturn)
    unmapAt(Edits, Facts, Maps->At, {Function.Body.End - 1});
}

} // namespace ompxray
