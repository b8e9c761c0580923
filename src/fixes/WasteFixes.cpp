// Plans the edits that save wasted work. One run cannot show them to be right.
#include "fixes/FixBuilder.h"
#include "fixes/Loops.h"
#include "fixes/Scopes.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

void dropItem(FixBuilder &Edits, const SourceDirective &In, ClauseItem Item) {
  std::size_t Items = 0;
  for (const Clause &Other : In.Clauses)
    if (Other.Name == "map" || Other.Name == "to" || Other.Name == "from")
      Items += Other.Items.size();
  // A data directive needs one, and a kernel would map it implicitly.
  if (Items == 1 && (In.has("update") || In.has("enter")))
    Edits.removeDirective(In);
  else if (Items > 1)
    Edits.removeItem(In, Item);
}

void mapAroundLoop(FixBuilder &Edits, const WastedWork &Facts,
                   const SourceDirective &Maps, ClauseItem Item) {
  const Place Own = Edits.Ctx.Program.locate(Facts.Where);
  const auto Loop = loopAround(Edits.Ctx, {&Own, 1}, Facts);
  if (!Loop || Maps.IsFortran || Maps.has("enter") || Maps.has("exit") ||
      Maps.has("update"))
    return;
  const SourceFile &File = Maps.At.source();
  const Spot Before = Maps.At.at(File.line(Loop->Line).Begin +
                                 File.indentationOf(Loop->Line).size());
  if (const auto Text = carry(Item.Item.Text, Before, Maps.At))
    Edits.insertDirective(
        Before, {Before.At},
        fmt::format("target data map({}: {})", Maps.mapTypeOf(Item.In), *Text));
}

} // namespace

void plan(FixBuilder &Edits, const WastedWork &Facts) {
  Edits.doubt(Obstacle::OneInput);
  const auto Maps = Facts.Name ? Edits.directiveAt(&Facts.Where) : std::nullopt;
  const auto Item = Maps ? Maps->itemOn(Facts.Name->Parts.Base) : std::nullopt;
  if (!Item || Facts.Resets == Reset::IsNeeded)
    return;
  const std::string Type = Maps->mapTypeOf(Item->In);
  const bool IsAlways = Facts.WastedCopies == Facts.Copies;
  switch (Facts.Reason) {
  case WasteReason::RoundTrip:
  case WasteReason::SentAgain:
  case WasteReason::Reallocated:
    return mapAroundLoop(Edits, Facts, *Maps, *Item);
  case WasteReason::Untouched:
    return dropItem(Edits, *Maps, *Item);
  case WasteReason::PartlyTouched:
    return;
  default:
    break;
  }
  const bool IsCopyBack = Facts.Reason == WasteReason::HostHeldIt ||
                          Facts.Reason == WasteReason::UnreadOnHost;
  if (IsAlways && Maps->has("update"))
    dropItem(Edits, *Maps, *Item);
  else if (IsAlways && Type == "tofrom")
    Edits.retype(*Maps, *Item, IsCopyBack ? "to" : "from");
  else if (IsAlways)
    Edits.retype(*Maps, *Item, Maps->has("exit") ? "release" : "alloc");
}

} // namespace ompxray
