// Plans the edits that save wasted work. One run cannot show them to be right.
#include "offline/fixes/Plans.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

void dropItem(FixBuilder &Way, const SourceDirective &In, ClauseItem Item) {
  std::size_t Items = 0;
  for (const Clause &Other : In->Clauses)
    Items += Other.movesData() ? Other.Items.size() : 0;
  // A region needs one, and a kernel would map it implicitly.
  if (Items > 1 || In->has("update") || In->has("enter"))
    Way.removeItem(In, Item);
}

/// The start of the innermost or the outermost loop around a point.
std::optional<SourcePoint> loopAround(const SourcePoint &Inside,
                                      bool IsOutermost) {
  std::optional<SourcePoint> Found;
  for (const Statement *Outer : Inside.statements())
    if (Outer->What == Statement::Kind::Loop && !(Found && IsOutermost))
      Found = Inside.at(Outer->Where.Begin);
  return Found;
}

/// Calls Change(const SourceDirective &, ClauseItem) if the item is there.
void withItem(Plan &Ways, const remedy::ItemOfDirective &Facts, auto Change) {
  Ways.noteObstacle(Obstacle::OneInput);
  const auto Maps = Ways.directiveAt(Facts.At);
  if (const auto Item =
          Maps ? (*Maps)->itemOn(partsOfItem(Facts.Item).Base) : std::nullopt)
    Change(*Maps, *Item);
}

} // namespace

// It only finds the loop.
void plan(Plan &Ways, const remedy::MapAroundLoop &Facts) {
  for (const Place &Frame : Ways.Facts.Stack) {
    const auto At = Ways.pointAt(Frame);
    if (const auto Loop =
            At ? loopAround(*At, Facts.IsInvariant) : std::nullopt;
        Loop && (Facts.IsInvariant || !Ways.Loop))
      Ways.Loop = {Frame.File, Loop->line(), Frame.Function, Frame.Folder};
  }
  Ways.noteObstacle(Obstacle::NeedsPort);
}

void plan(Plan &Ways, const remedy::DropItem &Facts) {
  withItem(Ways, Facts, [&](const SourceDirective &Maps, ClauseItem Item) {
    dropItem(Ways.way(), Maps, Item);
  });
}

void plan(Plan &Ways, const remedy::DropWastedCopy &Facts) {
  withItem(Ways, Facts, [&](const SourceDirective &Maps, ClauseItem Item) {
    if (Maps->has("update"))
      dropItem(Ways.way(), Maps, Item);
    else if (Maps->mapTypeOf(Item.In) == "tofrom")
      Ways.way().retype(Maps, Item, Facts.IsCopyBack ? "to" : "from");
    else
      Ways.way().retype(Maps, Item, Maps->has("exit") ? "release" : "alloc");
  });
}

} // namespace ompxray
