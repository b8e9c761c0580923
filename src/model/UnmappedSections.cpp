#include "model/UnmappedSections.h"

namespace ompxray {

void UnmappedSections::add(const Launch &Within, const Argument &Item,
                           PointerKind Kind) {
  const auto [Entry, IsNew] = Index.try_emplace(
      {Within.Where, Within.DeviceNumber, Item.Name, Item.Ordinal},
      Sections.size());
  if (IsNew)
    Sections.push_back({.Where = Within.Where,
                        .Device = Within.DeviceNumber,
                        .Variable = pathOf(Within, Item),
                        .Implicit = Item.How != Route::ExplicitSection});
  UnmappedSection &Section = Sections[Entry->second];
  ++Section.Count;
  Section.Value = Item.Value;
  Section.Received = Item.NullIfUnmapped ? 0 : Item.Value;
  Section.Kind = Kind;
}

} // namespace ompxray
