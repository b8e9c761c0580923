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
  return Given.Is == Role::Needs &&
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
  Race.MapsItself = Unmaps && (Given.CopiesIn || Given.CopiesBack);
  Race.MayLoseResult = Given.MayWrite && !Given.CopiesBack && Other.CopiesBack;
  if (!Unmaps)
    Race.Bytes = {Mapping.translate(Other.Bytes.Begin), Other.Bytes.Size};
  return Race;
}

/// Null unless a directive can end it.
std::shared_ptr<const Allocation>
mappingOf(DeviceTables &Tables, int DeviceNumber, AddressRange Host) {
  const Allocation *Found = Tables.table(DeviceNumber).lookup(Host).Entry;
  return Found && !Found->isPermanent() ? std::make_shared<Allocation>(*Found)
                                        : nullptr;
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
    DataUse Use{IsOwn || !Item.Target ? Role::Misses : Role::Needs,
                L.DeviceNumber,
                {Item.Value, 1},
                nullptr,
                !pointsToConstants(Item)};
    if (Item.PassedAs == Route::Storage && Written != C.Items.end() &&
        !Written->IsCompilerAdded) {
      Use.Bytes.Size = Item.Size;
      Use.CopiesIn = Written->CopiesIn;
      Use.CopiesBack = Written->CopiesBack;
    } else if (!isZeroLengthSection(Item.PassedAs) || !Item.Used ||
               !Item.Value || IsOwn) {
      continue;
    }
    if (Use.Is == Role::Needs)
      Use.Mapping = mappingOf(*Ctx.Tables.lock(), L.DeviceNumber, Use.Bytes);
    All.push_back(std::move(Use));
  }
  return All;
}

std::vector<DataUse> dataLoweredBy(CheckContext &Ctx, const Construct &C) {
  std::vector<DataUse> All;
  const auto Tables = Ctx.Tables.lock();
  for (const MapItem &Item : C.Items)
    if (const auto Mapping = mappingOf(*Tables, C.L.DeviceNumber, Item.Section))
      All.push_back({.Is = Role::Lowers,
                     .DeviceNumber = C.L.DeviceNumber,
                     .Bytes = Mapping->hostRange(),
                     .Mapping = Mapping,
                     .CopiesBack = Item.CopiesBack});
  return All;
}

std::vector<DataUse> dataEndedAmong(CheckContext &Ctx,
                                    std::vector<DataUse> Uses) {
  const auto Tables = Ctx.Tables.lock();
  std::erase_if(Uses, [&Tables](const DataUse &Use) {
    if (!Use.Mapping)
      return true;
    const Allocation *Now =
        Tables->table(Use.DeviceNumber).lookup(Use.Mapping->hostRange()).Entry;
    return Now && Now->isReferenced() &&
           Now->CreatedAt == Use.Mapping->CreatedAt;
  });
  for (DataUse &Use : Uses)
    Use.Is = Use.Is == Role::Lowers ? Role::Unmaps : Role::Inherits;
  return Uses;
}

std::vector<ConstructRace> conflictsBetween(ConstructUses First,
                                            ConstructUses Second) {
  std::vector<ConstructRace> Found;
  for (const DataUse &Earlier : First.All)
    for (const DataUse &Later : Second.All)
      if (auto Race = raceOn(Earlier, First, Later, Second)) {
        Found.push_back(std::move(*Race));
      } else if (auto Reversed = raceOn(Later, Second, Earlier, First)) {
        std::swap(Reversed->First, Reversed->Second);
        Found.push_back(std::move(*Reversed));
      }
  return Found;
}

} // namespace ompxray::races
