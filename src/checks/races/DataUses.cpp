#include "checks/races/DataUses.h"

namespace ompxray::races {
namespace {

using Role = DataUse::Role;

bool pointsToConstants(const Argument &Item) {
  return Item.Declared && Item.Declared->Spelling.starts_with("const ") &&
         std::ranges::count(Item.Declared->Spelling, '*') <= 1;
}

/// A pointer may lie before the section that is mapped of its array.
bool isIn(const DataUse &Given, const DataUse &Other, AddressRange Part) {
  return Given.DeviceNumber == Other.DeviceNumber &&
         (Part.overlaps(Given.Bytes) ||
          (Given.Bytes.Size == 1 &&
           (Other.Mapping->HostBase == Given.Bytes.Begin ||
            Other.Mapping->hostRange().contains(Given.Bytes))));
}

/// An exit that comes first leaves nothing for the other to find. One that
/// comes during a kernel leaves it the last reference.
bool isUnmappedUnder(const DataUse &Given, const DataUse &Exit) {
  return ((Exit.Is == Role::Unmaps && Given.Is == Role::Needs) ||
          (Exit.Is == Role::Lowers &&
           (Given.Is == Role::Misses || Given.Is == Role::Inherits))) &&
         isIn(Given, Exit, Exit.Mapping->hostRange());
}

bool isCopiedUnder(const DataUse &Given, const DataUse &Update) {
  return (Given.Is == Role::Maps || Given.Is == Role::Needs) &&
         (Update.Is == Role::Sends ||
          (Update.Is == Role::Fetches && Given.MayWrite)) &&
         isIn(Given, Update, Update.Bytes);
}

std::optional<ConstructRace> raceOn(const DataUse &Given, ConstructUses User,
                                    const DataUse &Other,
                                    ConstructUses Directive) {
  const bool Unmaps = isUnmappedUnder(Given, Other);
  if (!Unmaps &&
      (User.HasFootprint || User.Construct->Kind != Operation::Launch ||
       !isCopiedUnder(Given, Other)))
    return std::nullopt;
  const Allocation &Mapping = *Other.Mapping;
  ConstructRace Race{
      .Holder = Mapping,
      .Bytes = Mapping.targetRange(),
      .First = {{.Writes = true}, User.Construct, ConstructUse::IsGiven},
      .Second = {{.Writes = Other.Is != Role::Fetches},
                 Directive.Construct,
                 Unmaps ? ConstructUse::Unmaps : ConstructUse::Accesses}};
  if (!Unmaps)
    Race.Bytes = {Mapping.translate(Other.Bytes.Begin), Other.Bytes.Size};
  return Race;
}

} // namespace

std::vector<DataUse> dataGivenTo(CheckContext &Ctx, const Construct &C) {
  const Launch &L = C.L;
  std::vector<DataUse> All;
  if (!L.isKernel()) {
    const auto Tables = Ctx.Tables.lock();
    for (const MapItem &Item : C.Items)
      if (Item.Section.Size)
        All.push_back({Tables->table(L.DeviceNumber).lookup(Item.Section).Entry
                           ? Role::Needs
                           : Role::Misses,
                       L.DeviceNumber, Item.Section});
    return All;
  }
  for (const Argument &Item : L.Arguments) {
    const auto Written =
        std::ranges::find(C.Items, Item.Ordinal, &MapItem::Ordinal);
    const bool IsOwn = std::ranges::any_of(L.Allocated, [&](AddressRange New) {
      return New.contains(Item.Target);
    });
    if (isZeroLengthSection(Item.PassedAs) && Item.Used && Item.Value && !IsOwn)
      All.push_back({Item.Target ? Role::Needs : Role::Misses,
                     L.DeviceNumber,
                     {Item.Value, 1}});
    else if (Item.PassedAs != Route::Storage || Written == C.Items.end() ||
             Written->IsCompilerAdded)
      continue;
    else if (!Written->CopiesIn && !Written->CopiesBack)
      All.push_back({IsOwn ? Role::Misses : Role::Needs,
                     L.DeviceNumber,
                     {Item.Value, Item.Size}});
    else
      All.push_back({Role::Maps, L.DeviceNumber, {Item.Value, Item.Size}});
    All.back().MayWrite = !pointsToConstants(Item);
  }
  return All;
}

std::vector<DataUse> dataLoweredBy(CheckContext &Ctx, const Construct &C) {
  std::vector<DataUse> All;
  const auto Tables = Ctx.Tables.lock();
  for (const MapItem &Item : C.Items)
    if (const Allocation *Mapping =
            Tables->table(C.L.DeviceNumber).lookup(Item.Section).Entry;
        Mapping && !Mapping->isPermanent())
      All.push_back({Role::Lowers, C.L.DeviceNumber, Mapping->hostRange(),
                     std::make_shared<Allocation>(*Mapping)});
  return All;
}

std::vector<ConstructRace> conflictsBetween(ConstructUses First,
                                            ConstructUses Second) {
  std::vector<ConstructRace> Found;
  for (const DataUse &Earlier : First.All)
    for (const DataUse &Later : Second.All)
      if (auto Race = raceOn(Earlier, First, Later, Second)) {
        Found.push_back(std::move(*Race));
      } else if ((Race = raceOn(Later, Second, Earlier, First))) {
        std::swap(Race->First, Race->Second);
        Found.push_back(std::move(*Race));
      }
  return Found;
}

} // namespace ompxray::races
