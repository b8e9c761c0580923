#include "model/UnmappedSections.h"

namespace ompxray {

void UnmappedSections::add(const Launch &L, const Argument &Item,
                           PointerKind Kind) {
  const auto [Entry, IsNew] = Index.try_emplace(
      {L.Where, L.DeviceNumber, Item.Name, Item.Ordinal}, Sections.size());
  if (IsNew)
    Sections.push_back({.Where = L.Where,
                        .Device = L.DeviceNumber,
                        .Variable = pathOf(L, Item),
                        .Implicit = Item.PassedAs != Route::ExplicitSection});
  UnmappedSection &Section = Sections[Entry->second];
  ++Section.Count;
  Section.Value = Item.Value;
  Section.Received = Item.NullIfUnmapped ? 0 : Item.Value;
  Section.Kind = Kind;
}

} // namespace ompxray
