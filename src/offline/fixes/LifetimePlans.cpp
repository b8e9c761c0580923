// Plans the exit directive for a mapping that outlives its host data.
#include "offline/fixes/Plans.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

void unmapAt(Plan &Ways, const MappedData &Data, const Anchor &At,
             Frames Where) {
  const auto Items = Data.Names.itemsAt(withTop(At.point(), Where));
  const auto Clauses = Data.clausesAt(At.point());
  if (Items.empty() || !Clauses)
    return Ways.noteLack(Obstacle::NoPlace);
  FixBuilder &Way =
      Items[0].IsSure && Clauses->IsSure ? Ways.way() : Ways.guess();
  Way.insertDirective(At, fmt::format("target exit data map(delete: {}){}",
                                      Items[0].Text, Clauses->Text));
  // An exit directive that is there already has to move, or lacks a reference.
  for (const SourceDirective &Other : At.In.directives())
    if (const auto Same = Other->itemOn(partsOfItem(Items[0].Text).Base);
        Same && (Other->has("exit") || Other.At.At > At.point().At)) {
      Way.noteObstacle(Obstacle::OtherDirective);
      if (Other->has("exit") && Other.At.At > At.point().At)
        Way.removeItem(Other, *Same);
    }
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

void plan(Plan &Ways, const remedy::UnmapBeforeFree &Facts) {
  const MappedData Data(Ways, Facts.Data);
  const Frames Stack = Data.FindingStack;
  Ways.noteLack(Obstacle::NoPlace, Facts.IsHeld);
  if (Facts.IsHeld)
    return;
  for (const SourceDirective &Exit : Data.exitsWithoutIt())
    if (const auto Items = Data.Names.itemsAt(Data.stackAt(Exit.At));
        !Items.empty() &&
        !std::ranges::count(Stack, Exit.At.Function, &SourcePoint::Function))
      Ways.guess().addItem(Exit, "release", Items[0].Text);
  for (std::size_t Depth = 0; Depth < Stack.size(); ++Depth) {
    const auto Places = anchorsAround(Stack[Depth], Side::Before);
    if (Places.empty())
      continue;
    // Anything else may use the data first, or not free it at all.
    Ways.noteObstacle(Obstacle::Unproven, !Places.back().beside().Deallocates);
    unmapAt(Ways, Data, Places.back(), Stack.subspan(Depth));
  }
}

void plan(Plan &Ways, const remedy::UnmapBeforeReturn &Facts) {
  const MappedData Data(Ways, Facts.Data);
  if (!Data.Maps || Facts.IsHeld ||
      !isOwnVariable(*Data.Maps->At.Function, Facts.Data.Item))
    return;
  const Statement &Body = Data.Maps->At.Function->Body;
  const Statement &Last = Body.Parts.back();
  const bool Returns = Last.What == Statement::Kind::Return;
  Ways.noteObstacle(
      Obstacle::Unproven, Body.any([&Last](const Statement &Step) {
        return Step.What == Statement::Kind::Return && &Step != &Last;
      }) || (Returns && Data.Maps->At.unit().effectsOf(Last).Offloads));
  unmapAt(Ways, Data, {Data.Maps->At, &Body, Body.Parts.size() - 1, !Returns},
          Data.Stack);
}

} // namespace ompxray
