// Plans the edits that save wasted work. One run cannot show them to be right.
#include "offline/fixes/Plans.h"
#include "offline/fixes/Scopes.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

void dropItem(FixBuilder &Edits, const SourceDirective &In, ClauseItem Item) {
  std::size_t Items = 0;
  for (const Clause &Other : In->Clauses)
    if (Other.movesData())
      Items += Other.Items.size();
  // A data directive needs one, and a kernel would map it implicitly.
  if (Items == 1 && (In->has("update") || In->has("enter")))
    Edits.removeDirective(In);
  else if (Items > 1)
    Edits.removeItem(In, Item);
}

/// The start of the innermost or the outermost loop around a point.
std::optional<SourcePoint> loopAround(const SourcePoint &Inside,
                                      bool IsOutermost) {
  std::optional<SourcePoint> Found;
  for (const Span &Loop : Inside.Function->Loops)
    if (Loop.contains(Inside.At) &&
        (!Found || (Loop.Begin < Found->At) == IsOutermost))
      Found = Inside.at(Loop.Begin);
  return Found;
}

/// Calls Change(const SourceDirective &, ClauseItem) if the item is there.
void withItem(FixBuilder &Edits, const remedy::ItemOfDirective &Facts,
              auto Change) {
  Edits.noteObstacle(Obstacle::OneInput);
  const auto Maps = Edits.directiveAt(Facts.At);
  if (const auto Item =
          Maps ? (*Maps)->itemOn(partsOfItem(Facts.Item).Base) : std::nullopt)
    Change(*Maps, *Item);
}

} // namespace

void plan(FixBuilder &Edits, const remedy::MapAroundLoop &Facts) {
  for (const Place &Frame : Edits.stack()) {
    const auto At = Edits.pointAt(Frame);
    if (const auto Loop =
            At ? loopAround(*At, Facts.IsInvariant) : std::nullopt;
        Loop && (Facts.IsInvariant || !Edits.Result.Loop))
      Edits.Result.Loop = {Frame.File, Loop->line(), Frame.Function,
                           Frame.Folder};
  }
  withItem(Edits, Facts, [&](const SourceDirective &Maps, ClauseItem Item) {
    const auto Loop = loopAround(Maps.At, Facts.IsInvariant);
    if (!Loop || Facts.NeedsCopies || Maps->IsFortran || Maps->has("enter") ||
        Maps->has("exit") || Maps->has("update"))
      return;
    if (const auto Text = spellAt(Item.Item.Text, *Loop, Maps.At))
      Edits.insertDirective(*Loop, {Loop->At},
                            fmt::format("target data map({}: {})",
                                        Maps->mapTypeOf(Item.In), *Text));
  });
}

void plan(FixBuilder &Edits, const remedy::DropItem &Facts) {
  withItem(Edits, Facts, [&](const SourceDirective &Maps, ClauseItem Item) {
    dropItem(Edits, Maps, Item);
  });
}

void plan(FixBuilder &Edits, const remedy::DropWastedCopy &Facts) {
  withItem(Edits, Facts, [&](const SourceDirective &Maps, ClauseItem Item) {
    if (Maps->has("update"))
      dropItem(Edits, Maps, Item);
    else if (Maps->mapTypeOf(Item.In) == "tofrom")
      Edits.retype(Maps, Item, Facts.IsCopyBack ? "to" : "from");
    else
      Edits.retype(Maps, Item, Maps->has("exit") ? "release" : "alloc");
  });
}

} // namespace ompxray
