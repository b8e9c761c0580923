// The changes that give a kernel a pointer which it can use.
#include "remedies/Changes.h"
#include "remedies/RunFacts.h"

namespace ompxray {
namespace {

remedy::MapPointer mapPointer(RemedyBuilder &Builder, const Launch &L,
                              const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  const Site *ReleasedAt = nullptr;
  bool IsPartlyMapped = false;
  {
    const auto Tables = Builder.Ctx.Tables.lock();
    if (const auto *Released =
            Tables->findReleasedHost(L.DeviceNumber, Facts.Value))
      ReleasedAt = Released->ReleasedAt;
    IsPartlyMapped = Tables->mapsLiveData(Facts.Extent);
  }
  const auto [Element, IsConstant] = elementTypeOf(Builder.Ctx, L, Pointer);
  Builder.setStack(*L.Where);
  Builder.setResidents(L.DeviceNumber, &L);
  return {.By = Builder.launch(L),
          .Name = listItemFor(L, Pointer),
          .Array = Builder.array(Facts.Value),
          .Bytes = Facts.Extent.contains(Facts.Value)
                       ? Facts.Extent.end() - Facts.Value
                       : 0,
          .ElementSize = Element ? Element->Size : 0,
          .HasPointers = Element && Element->HasPointers,
          .IsConstant = IsConstant,
          .IsKernel = L.isKernel(),
          .IsMember = Pointer.Inside != nullptr,
          .HolderIsMappedHere =
              Pointer.Inside && Pointer.Inside->Holder->CreatedAt == L.Where,
          .ReleasedAt = Builder.directive(ReleasedAt),
          // A kernel's own clause leaves the host's data as it should be.
          .IsMappedElsewhere =
              IsPartlyMapped || Facts.Kind == PointerKind::Mapped ||
              (ReleasedAt && ReleasedAt->Kind != Operation::Launch)};
}

ChangeIfAny changeForPointer(RemedyBuilder &Builder, const Launch &L,
                             const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  if (const Variable *Struct = Pointer.argumentIn(L).Name;
      Struct && Pointer.isDetachedBy(L))
    return remedy::KeepAttached{{Builder.directive(L.Where), Struct->Name}};
  const std::string Name = listItemFor(L, Pointer);
  if (Name.empty())
    return std::nullopt;
  if (Facts.Kind == PointerKind::OtherDevice && Facts.Alloc)
    return remedy::LaunchOnDataDevice{
        Builder.directive(L.Where), Builder.directive(Facts.Alloc->CreatedAt)};
  if (L.Where->IsFortran && !Pointer.Inside)
    return std::nullopt;
  if (Pointer.Reason == Downgrade::WorksOnLlvm && !Pointer.Inside)
    return remedy::DeclareDevicePointer{{Builder.directive(L.Where), Name}};
  // A clause on a member attaches it, also to data that is mapped already.
  if (Pointer.Inside && Facts.Kind == PointerKind::Mapped)
    return mapPointer(Builder, L, Pointer);
  // Other data can start where a mapping ends.
  if (!Facts.isHostAddress() ||
      (Facts.Alloc && Facts.Alloc->hostRange().end() != Facts.Value) ||
      Facts.Kind == PointerKind::HostCode ||
      Facts.On.hostAccess() == HostAccess::Missing)
    return std::nullopt;
  return mapPointer(Builder, L, Pointer);
}

} // namespace

ChangeIfAny changeFor(RemedyBuilder &Builder, const UnusablePointer &Facts) {
  return changeForPointer(Builder, Facts.L, Facts.Pointer);
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const ForeignAccess &Facts) {
  ChangeIfAny Needed = Facts.Carrier
                           ? changeForPointer(Builder, Facts.L, *Facts.Carrier)
                           : std::nullopt;
  if (auto *Map =
          Needed ? std::get_if<remedy::MapPointer>(&*Needed) : nullptr) {
    Map->Reads = Facts.LaunchReads;
    Map->Writes = Facts.LaunchWrites;
  }
  return Needed;
}

} // namespace ompxray
