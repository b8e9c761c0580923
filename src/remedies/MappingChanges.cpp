// The changes to a mapping's extent and to its end.
#include "model/HostHeap.h"
#include "remedies/Changes.h"
#include "remedies/RunFacts.h"

namespace ompxray {
namespace {

ChangeIfAny widenToItem(RemedyBuilder &Builder, const DirectiveItem &Facts,
                        const Allocation &Smaller) {
  if (!Facts.Item.Name || !Smaller.Target || Smaller.HostDied ||
      !Facts.Item.Section.contains(Smaller.hostRange()))
    return std::nullopt;
  const auto Array = TheHostHeap.startingAt(Smaller.HostBase);
  Builder.setStack(Facts.Where);
  return remedy::WidenToItem{
      {Builder.directive(&Facts.Where), Facts.Item.Name->Name},
      Builder.mapping(Smaller),
      Array && Array->Range == Facts.Item.Section};
}

ChangeIfAny mapSection(RemedyBuilder &Builder, const DirectiveItem &Facts) {
  if (!Facts.Item.Name)
    return std::nullopt;
  Builder.setStack(Facts.Where);
  Builder.setResidents(Facts.DeviceNumber, nullptr);
  return remedy::MapSection{
      {Builder.directive(&Facts.Where), Facts.Item.Name->Name},
      Builder.array(Facts.Item.Base)};
}

/// The offset from the section's base of the first byte that another mapping
/// has.
std::uint64_t offsetOfNextMapping(CheckContext &Ctx,
                                  const Allocation &Section) {
  const AddressRange Above{Section.HostBase, ~Section.HostBase};
  std::uint64_t Least = ~std::uint64_t{0};
  const auto Tables = Ctx.Tables.lock();
  for (const Allocation &Other : Tables->table(Section.Device).entries())
    if (Other.Host != Section.Host && Other.hostRange().overlaps(Above))
      Least = std::min(Least, Other.hostRange().intersection(Above).Begin -
                                  Above.Begin);
  return Least;
}

} // namespace

ChangeIfAny changeFor(RemedyBuilder &Builder, const SectionOverrun &Facts) {
  const MapItem &Item = Facts.Item;
  if (!Item.Name || Item.Base != Facts.Object.Range.Begin)
    return std::nullopt;
  Builder.setStack(Facts.Where);
  return remedy::ShortenSection{
      {Builder.directive(&Facts.Where), Item.Name->Name},
      Builder.array(Item.Base),
      Facts.Object.Range.Size,
      Item.Section.Size,
      Item.Section.Begin == Item.Base,
      Facts.looksLikeEndIndex()};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const MappingExtended &Facts) {
  return widenToItem(Builder, Facts, Facts.Other);
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const SectionNotMapped &Facts) {
  if (Facts.Partly)
    return widenToItem(Builder, Facts, *Facts.Partly);
  std::optional<ReleasedAllocation> Released;
  if (const auto Tables = Builder.Ctx.Tables.lock();
      const auto *Found = Tables->findReleasedHost(Facts.DeviceNumber,
                                                   Facts.Item.Section.Begin))
    Released = *Found;
  if (!Released || Facts.Where.Kind != Operation::Update ||
      !Facts.Item.CopiesBack || Released->Was.hostRange() != Facts.Item.Section)
    return mapSection(Builder, Facts);
  return remedy::UpdateBeforeRelease{
      Builder.copyOf(Released->Was, &Facts.Where, {}),
      Builder.directive(Released->ReleasedAt)};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const OutOfSectionAccess &Facts) {
  const Allocation &Section = Facts.Section;
  if (Section.isBlock())
    return std::nullopt;
  auto Offset = static_cast<std::int64_t>(Facts.Bytes.Begin -
                                          Section.translate(Section.HostBase));
  const std::uint64_t End =
      Offset < 0 ? ~std::uint64_t{0} : Offset + Facts.Bytes.Size;
  Builder.setStack(*Facts.L.Where);
  return remedy::WidenToArray{Builder.mapping(Section), Builder.launch(Facts.L),
                              End, offsetOfNextMapping(Builder.Ctx, Section),
                              Section.Bounds &&
                                  isWithin(*Section.Bounds, Offset)};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const MappedDataFreed &Facts) {
  if (Facts.Deallocator == "realloc" || Facts.Mapping.From != Origin::Clause)
    return std::nullopt;
  Builder.setStack(Facts.Where);
  return remedy::UnmapBeforeFree{
      {Builder.mapping(Facts.Mapping), Facts.Mapping.HoldRefs != 0}};
}

ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const MappedLocalReturned &Facts) {
  return remedy::UnmapBeforeReturn{
      {Builder.mapping(Facts.Mapping), Facts.Mapping.HoldRefs != 0}};
}

} // namespace ompxray
