// Plans the edits that give a section its right extent.
#include "fixes/FixBuilder.h"
#include "fixes/Lengths.h"
#include "fixes/Scopes.h"
#include "fixes/Tokens.h"
#include "model/HostHeap.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// Gives Text to the item that made a mapping, and to each directive of its
/// function that repeats that item.
void widen(FixBuilder &Edits, const SourceDirective &Maps, ClauseItem Old,
           const std::string &Text, const std::string &Type) {
  const std::string Written = normalized(Old.Item.Text, Maps.IsFortran);
  if (normalized(Text, Maps.IsFortran) == Written)
    return;
  Edits.change(Maps, Old, Type, Text);
  for (const FunctionOutline &Function : Maps.At.File->Functions)
    for (const auto &[At, Other] : Maps.At.in(Function, 0).directives())
      for (const ClauseItem &Same : Other.itemsOn(Old.Item.parts().Base)) {
        // Outside a region, the same words are another mapping.
        const bool IsRelated =
            At.At != Maps.At.At &&
            (Maps.has("enter") ||
             (Maps.At.region() && Maps.At.region()->Where.contains(At.At)));
        if (!IsRelated || normalized(Same.Item.Text, Maps.IsFortran) != Written)
          continue;
        if (const auto There = carry(Text, Maps.At, At))
          Edits.change({Other, At}, Same, Other.mapTypeOf(Same.In), *There);
        else
          Edits.doubt(Obstacle::OtherDirective);
      }
}

/// A copy back would bring the part that no kernel sets.
std::string typeForWider(const SourceDirective &Maps, ClauseItem Item) {
  const std::string Type = Maps.mapTypeOf(Item.In);
  return Type == "from" ? "tofrom" : Type;
}

/// Takes the text for a mapping from a later item that holds all of it.
void widenToItem(FixBuilder &Edits, const DirectiveItem &Facts,
                 const Allocation &Smaller) {
  if (!Facts.Item.Name || !Smaller.Target || Smaller.HostDied ||
      !Facts.Item.Section.contains(Smaller.hostRange()))
    return;
  const auto Uses = Edits.directiveAt(&Facts.Where),
             Maps = Edits.directiveAt(Smaller.CreatedAt);
  if (!Uses || !Maps)
    return;
  const auto Larger = Uses->itemOn(Facts.Item.Name->Parts.Base),
             Old = Edits.itemOf(*Maps, Smaller);
  if (!Larger || !Old)
    return;
  auto Text = carry(Larger->Item.Text, Uses->At, Maps->At);
  const std::string Base = Old->Item.parts().Base;
  if (const auto Heap = TheHostHeap.startingAt(Smaller.HostBase);
      !Text && Heap && Heap->Range == Facts.Item.Section)
    if (const auto Made =
            traceAllocation(Edits.Ctx, Maps->At, Base, Smaller.HostBase);
        Made && !Made->Counts.empty())
      Text = fmt::format("{}[0:{}]", Base, Made->Counts[0]);
  if (Text)
    widen(Edits, *Maps, *Old, *Text, typeForWider(*Maps, *Old));
  else
    Edits.doubt(Maps->At.Function ? Obstacle::NoLength : Obstacle::NotRebuilt);
}

/// An update that directly follows the release of its data belongs before it.
void moveBeforeRelease(FixBuilder &Edits, const SectionNotMapped &Facts) {
  std::optional<ReleasedAllocation> Released;
  if (const auto Tables = Edits.Ctx.Tables.lock();
      const auto *Found = Tables->findReleasedHost(Facts.DeviceNumber,
                                                   Facts.Item.Section.Begin))
    Released = *Found;
  if (!Released || Facts.Where.Kind != Operation::Update ||
      !Facts.Item.CopiesBack || Released->Was.hostRange() != Facts.Item.Section)
    return;
  const auto Update = Edits.directiveAt(&Facts.Where),
             Exit = Edits.directiveAt(Released->ReleasedAt);
  if (!Update || !Exit || !Exit->has("exit") || Update->Clauses.size() != 3 ||
      Update->Clauses[2].Items.size() != 1 ||
      Update->At.File != Exit->At.File || Update->At.At < Exit->At.At)
    return;
  const SourceFile &File = Exit->At.source();
  const auto Item = Edits.itemOf(*Exit, Released->Was);
  if (!Item ||
      !tokensOf(File.textOf({File.line(Exit->LastLine).End, Update->At.At}))
           .empty())
    return;
  copyBackAtExit(Edits, *Exit, *Item);
  Edits.removeDirective(*Update);
}

} // namespace

void plan(FixBuilder &Edits, const SectionOverrun &Facts) {
  const MapItem &Item = Facts.Item;
  const auto Maps = Item.Name ? Edits.directiveAt(&Facts.Where) : std::nullopt;
  const auto Old = Maps ? Maps->itemOn(Item.Name->Parts.Base) : std::nullopt;
  if (!Old || !Old->Item.parts().Length ||
      Item.Base != Facts.Object.Range.Begin)
    return;
  const ListItem Parts = Old->Item.parts();
  const std::string Type = Maps->mapTypeOf(Old->In);
  if (Facts.looksLikeEndIndex()) {
    const auto First = tokensOf(*Parts.Lower);
    return Edits.change(
        *Maps, *Old, Type,
        fmt::format(fmt::runtime(First.size() == 1 ? "{} - {}]" : "{} - ({})]"),
                    Old->Item.Text.substr(0, Old->Item.Text.size() - 1),
                    std::string_view(First.at(0).begin(), First.back().end())));
  }
  const auto Made =
      Item.Section.Begin == Item.Base
          ? traceAllocation(Edits.Ctx, Maps->At, Parts.Base, Item.Base)
          : std::nullopt;
  if (!Made || Made->Counts.empty())
    return Edits.doubt(Obstacle::NoLength);
  const std::uint64_t Size = Facts.Object.Range.Size;
  const bool CountsBytes = Item.Section.Size == Size * Made->ElementSize;
  const auto Loop = loopBoundTextOf(Maps->At, Parts.Base);
  const bool LoopFits =
      Loop && std::ranges::any_of(Made->Counts, [&](const std::string &Count) {
        return normalized(Count) == normalized(*Loop);
      });
  Edits.doubt(Obstacle::ObjectMayBeTooSmall, !CountsBytes && !LoopFits);
  Edits.change(*Maps, *Old, Type,
               fmt::format("{}[0:{}]", Parts.Base, Made->Counts[0]));
}

void plan(FixBuilder &Edits, const MappingExtended &Facts) {
  widenToItem(Edits, Facts, Facts.Other);
}

void plan(FixBuilder &Edits, const SectionNotMapped &Facts) {
  if (Facts.Partly)
    widenToItem(Edits, Facts, *Facts.Partly);
  else
    moveBeforeRelease(Edits, Facts);
}

void plan(FixBuilder &Edits, const OutOfSectionAccess &Facts) {
  const Allocation &Section = Facts.Section;
  const auto Maps = Edits.directiveAt(Section.CreatedAt);
  const auto Old = Maps ? Edits.itemOf(*Maps, Section) : std::nullopt;
  if (!Old)
    return;
  const ListItem Parts = Old->Item.parts();
  const AddressRange Wanted{Section.Host + (Facts.Bytes.Begin - Section.Target),
                            Facts.Bytes.Size};
  if (Maps->IsFortran) {
    // The bounds are those of the whole array.
    auto Offset = static_cast<std::int64_t>(Wanted.Begin - Section.HostBase);
    if (Section.Bounds && isWithin(*Section.Bounds, Offset))
      widen(Edits, *Maps, *Old, Parts.Base, typeForWider(*Maps, *Old));
    return;
  }
  // A first index that varies makes tiles, which are meant to be parts.
  if (!Parts.Lower || !pathsIn(*Parts.Lower).empty())
    return;
  const auto Made =
      traceAllocation(Edits.Ctx, Maps->At, Parts.Base, Section.HostBase);
  const auto Heap = TheHostHeap.startingAt(Section.HostBase);
  const AddressRange Object =
      Heap ? Heap->Range
           : AddressRange{Section.HostBase, Made ? Made->Bytes : 0};
  if (!Object.contains(Wanted))
    return;

  const auto Kernel = Edits.directiveAt(Facts.L.Where);
  const auto *Use = Kernel ? Kernel->At.arrayUse(Parts.Base) : nullptr;
  auto Bound = Use && Use->ElementSize
                   ? loopBoundOf(Edits.Ctx, Facts.L, Kernel->At, Parts.Base,
                                 Object.Size / Use->ElementSize)
                   : std::nullopt;
  if (Bound)
    Bound = carry(*Bound, Kernel->At, Maps->At);
  const auto Length = Made && !Made->Counts.empty() ? Made->Counts[0] : Bound;
  if (!Length)
    return Edits.doubt(Obstacle::NoLength);
  const auto Tables = Edits.Ctx.Tables.lock()->snapshot(Section.Device);
  for (const Allocation &Other : Tables.at(0).Mappings)
    Edits.doubt(Obstacle::MappedElsewhere,
                Other.Host != Section.Host &&
                    Other.hostRange().overlaps(Object));
  widen(Edits, *Maps, *Old, fmt::format("{}[0:{}]", Parts.Base, *Length),
        Bound && Use->IsFilled ? Maps->mapTypeOf(Old->In)
                               : typeForWider(*Maps, *Old));
}

} // namespace ompxray
