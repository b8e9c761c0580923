#include "offline/fixes/Plans.h"

#include "offline/fixes/Lengths.h"
#include "offline/fixes/Scopes.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {

std::optional<std::string> sectionAt(const SourceDirective &Maps,
                                     ClauseItem Item, const SourcePoint &To) {
  if (Maps.At.Function == To.Function && To.At < Maps.At.At)
    return std::nullopt;
  auto Text = spellAt(Item.Item.Text, Maps.At, To);
  // The length may be an argument as a whole.
  if (const ListItem Parts = Item.Item.parts(); !Text && Parts.Length) {
    const auto Base = spellAt(Parts.Base, Maps.At, To),
               Length = spellAt(*Parts.Length, Maps.At, To);
    if (Base && Length && pathsIn(*Parts.Lower).empty())
      Text = fmt::format("{}[{}:{}]", *Base, *Parts.Lower, *Length);
  }
  return Text;
}

std::optional<std::string> directiveFor(FixBuilder &Edits,
                                        const remedy::Mapping &Mapping,
                                        const SourcePoint &To,
                                        std::string_view Start) {
  if (Mapping.IsDeclareTarget) {
    // Only a function that names a global is sure to see it.
    const std::string &Name = Mapping.Item;
    return std::ranges::count(To.Function->Outer, Name,
                              &FunctionOutline::OuterName::Name) &&
                   !std::ranges::count(To.Function->Locals, Name,
                                       &FunctionOutline::Local::Name)
               ? std::optional(fmt::format("{}{})", Start, Name))
               : std::nullopt;
  }
  const auto Maps = Edits.directiveAt(Mapping.MappedAt);
  const auto Item = Maps ? Edits.itemOf(*Maps, Mapping) : std::nullopt;
  const auto Text = Item ? sectionAt(*Maps, *Item, To) : std::nullopt;
  if (!Maps || !Text)
    return std::nullopt;
  Edits.noteObstacle(Obstacle::CopyIsDropped,
                     Start.starts_with("target update") &&
                         !Mapping.IsMappedTo &&
                         (*Maps)->mapTypeOf(Item->In).starts_with("to") &&
                         Item->Item.parts().HasMember);
  std::string Whole = fmt::format("{}{})", Start, *Text);
  for (const char *Name : {"device", "if"})
    if (const Clause *Same = (*Maps)->find(Name)) {
      const auto Value = Same->Items.size() == 1 && Same->Modifiers.empty()
                             ? spellAt(Same->Items[0].Text, Maps->At, To)
                             : std::nullopt;
      if (!Value)
        return std::nullopt;
      Whole += fmt::format(" {}({})", Name, *Value);
    }
  return Whole;
}

bool isHostOnly(FixBuilder &Edits, const SourcePoint &Where,
                const Place &Launch) {
  const FunctionOutline::HostCode *Around = Where.hostCode();
  if (!Around || !Around->CallsUnknownCode)
    return Around != nullptr;
  const auto Kernel = Edits.directiveAt(Launch);
  return Kernel &&
         (Where.source().IsFortran ? Kernel->At.Function == Where.Function
                                   : Kernel->At.File == Where.File);
}

void noteDeferredWork(FixBuilder &Edits, const SourcePoint &Where) {
  for (const FunctionOutline &Function : Where.File->Functions)
    for (const FunctionOutline::Region &Other : Function.Regions)
      Edits.noteObstacle(Obstacle::HasDeferredWork, Other.Omp.has("nowait"));
}

void copyInWhenMapped(FixBuilder &Edits, const remedy::Mapping &Mapping,
                      IfHostIsUnset Then) {
  const auto Maps = Edits.directiveAt(Mapping.MappedAt);
  const auto Item = Maps ? Edits.itemOf(*Maps, Mapping) : std::nullopt;
  if (!Item)
    return;
  const std::string Type = (*Maps)->mapTypeOf(Item->In);
  if (Type != "alloc" && Type != "from")
    return;
  const auto Made =
      traceAllocation(Maps->At, Item->Item.parts().Base, Mapping.Array);
  const bool IsUnset = Made && !Made->MayBeSet;
  if (IsUnset && Then == IfHostIsUnset::Leave)
    return;
  Edits.noteObstacle(Obstacle::HostMayBeUnset, IsUnset);
  Edits.retype(*Maps, *Item, Type == "from" ? "tofrom" : "to");
}

} // namespace ompxray
