// Plans the edits that give a section its right extent.
#include "offline/fixes/Lengths.h"
#include "offline/fixes/Plans.h"
#include "offline/fixes/Scopes.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// Gives Text to the item that made a mapping, and to each directive of its
/// file that repeats that item.
void widen(FixBuilder &Edits, const SourceDirective &Maps, ClauseItem Old,
           const std::string &Text, const std::string &Type) {
  const std::string Written = normalized(Old.Item.Text, Maps->IsFortran);
  if (normalized(Text, Maps->IsFortran) == Written)
    return;
  Edits.change(Maps, Old, Type, Text);
  for (const FunctionOutline &Function : Maps.At.File->Functions)
    for (const SourceDirective &Other : Maps.At.in(Function, 0).directives())
      for (const ClauseItem &Same : Other->itemsOn(Old.Item.parts().Base)) {
        // Outside a region, the same words are another mapping.
        const bool IsRelated =
            Other.At.At != Maps.At.At &&
            (Maps->has("enter") || Maps.Region->Where.contains(Other.At.At));
        if (!IsRelated ||
            normalized(Same.Item.Text, Maps->IsFortran) != Written)
          continue;
        if (const auto There = spellAt(Text, Maps.At, Other.At))
          Edits.change(Other, Same, Other->mapTypeOf(Same.In), *There);
        else
          Edits.noteObstacle(Obstacle::OtherDirective);
      }
}

/// A copy back would bring the part that no kernel sets.
std::string typeForWider(const SourceDirective &Maps, ClauseItem Item) {
  const std::string Type = Maps->mapTypeOf(Item.In);
  return Type == "from" ? "tofrom" : Type;
}

void subtractFirstIndex(FixBuilder &Edits, const SourceDirective &Maps,
                        ClauseItem Old) {
  const std::string Lower = Old.Item.parts().Lower.value_or("");
  const Tokens First = tokensOf(Lower);
  Edits.Result.LeadIn = remedy::ShortenSection::EndIndexCause;
  if (!First.empty())
    Edits.change(
        Maps, Old, Maps->mapTypeOf(Old.In),
        fmt::format(fmt::runtime(First.size() == 1 ? "{} - {}]" : "{} - ({})]"),
                    Old.Item.Text.substr(0, Old.Item.Text.size() - 1),
                    textOf(First)));
}

/// Whether the kernel's outermost loop indexes Name up to one of Counts.
bool loopRunsTo(const SourceDirective &Kernel, const std::string &Name,
                const std::vector<std::string> &Counts) {
  const FunctionOutline::ArrayUse *Use = Kernel.arrayUse(Name);
  return Use && Use->LoopsInSubscript &&
         std::ranges::any_of(Counts, [&](const std::string &Count) {
           return normalized(Count) ==
                  normalized(Kernel.Region->Loops[0].Bound);
         });
}

} // namespace

void plan(FixBuilder &Edits, const remedy::ShortenSection &Facts) {
  const auto Maps = Edits.directiveAt(Facts.At);
  const auto Old =
      Maps ? (*Maps)->itemOn(partsOfItem(Facts.Item).Base) : std::nullopt;
  if (!Old || !Old->Item.parts().Length)
    return;
  if (Facts.LooksLikeEndIndex)
    return subtractFirstIndex(Edits, *Maps, *Old);
  const std::string Base = Old->Item.parts().Base;
  const auto Made = Facts.StartsAtObject
                        ? traceAllocation(Maps->At, Base, Facts.Array)
                        : std::nullopt;
  if (!Made || Made->Counts.empty())
    return Edits.noteObstacle(Obstacle::NoLength);
  const bool CountsBytes =
      Facts.SectionSize == Facts.ObjectSize * Made->ElementSize;
  Edits.noteObstacle(Obstacle::ObjectMayBeTooSmall,
                     !CountsBytes && !loopRunsTo(*Maps, Base, Made->Counts));
  Edits.change(*Maps, *Old, (*Maps)->mapTypeOf(Old->In),
               fmt::format("{}[0:{}]", Base, Made->Counts[0]));
}

void plan(FixBuilder &Edits, const remedy::WidenToItem &Facts) {
  const auto Uses = Edits.directiveAt(Facts.At),
             Maps = Edits.directiveAt(Facts.Smaller.MappedAt);
  if (!Uses || !Maps)
    return;
  const auto Larger = (*Uses)->itemOn(partsOfItem(Facts.Item).Base),
             Old = Edits.itemOf(*Maps, Facts.Smaller);
  if (!Larger || !Old)
    return;
  auto Text = spellAt(Larger->Item.Text, Uses->At, Maps->At);
  const std::string Base = Old->Item.parts().Base;
  if (const auto Made =
          !Text && Facts.ItemIsWholeArray
              ? traceAllocation(Maps->At, Base, Facts.Smaller.Array)
              : std::nullopt;
      Made && !Made->Counts.empty())
    Text = fmt::format("{}[0:{}]", Base, Made->Counts[0]);
  if (Text)
    widen(Edits, *Maps, *Old, *Text, typeForWider(*Maps, *Old));
  else
    Edits.noteObstacle(Obstacle::NoLength);
}

void plan(FixBuilder &Edits, const remedy::WidenToArray &Facts) {
  const auto Maps = Edits.directiveAt(Facts.Section.MappedAt);
  const auto Old = Maps ? Edits.itemOf(*Maps, Facts.Section) : std::nullopt;
  if (!Old)
    return;
  Edits.Result.LeadIn = "correct the index, or ";
  const ListItem Parts = Old->Item.parts();
  if ((*Maps)->IsFortran) {
    if (Facts.IsWithinBounds)
      widen(Edits, *Maps, *Old, Parts.Base, typeForWider(*Maps, *Old));
    return;
  }
  // A first index that varies makes tiles, which are meant to be parts.
  if (!Parts.Lower || !pathsIn(*Parts.Lower).empty())
    return;
  const remedy::HeapArray &Array = Facts.Section.Array;
  const auto Made = traceAllocation(Maps->At, Parts.Base, Array);
  const std::uint64_t Size = Array.startsAtPointer() ? Array.Size
                             : Made                  ? Made->Bytes
                                                     : 0;
  if (Facts.AccessEnd > Size)
    return;

  const auto Kernel = Edits.directiveAt(Facts.By.At);
  const auto *Use = Kernel ? Kernel->arrayUse(Parts.Base) : nullptr;
  auto Bound =
      Use && Use->ElementSize
          ? loopBoundOf(*Kernel, Facts.By, Parts.Base, Size / Use->ElementSize)
          : std::nullopt;
  if (Bound)
    Bound = spellAt(*Bound, Kernel->At, Maps->At);
  const auto Length = Made && !Made->Counts.empty() ? Made->Counts[0] : Bound;
  if (!Length)
    return Edits.noteObstacle(Obstacle::NoLength);
  Edits.noteObstacle(Obstacle::MappedElsewhere, Facts.NextMapping < Size);
  widen(Edits, *Maps, *Old, fmt::format("{}[0:{}]", Parts.Base, *Length),
        Bound && Use->IsFilled ? (*Maps)->mapTypeOf(Old->In)
                               : typeForWider(*Maps, *Old));
}

} // namespace ompxray
