#include "frontends/libomptarget/abi/CountReplay.h"
#include "frontends/Quirks.h"

#include <algorithm>
#include <utility>

namespace ompxray {
namespace {

/// An implicit map takes a mapping that it only overlaps.
Allocation *entryFor(MappingTable &Table, const RawMapItem &Item) {
  const MappingTable::Match Found = Table.lookup(Item.Section);
  return Found.Contained || Item.hasAny(abi::Implicit) ? Found.Entry : nullptr;
}

/// Null for an infinite count.
std::uint32_t *countFor(Allocation &Entry, const RawMapItem &Item) {
  if (Item.hasAny(abi::Hold))
    return &Entry.HoldRefs;
  return Entry.isPermanent() ? nullptr : &Entry.DynamicRefs;
}

bool isUncountedRoot(const ItemWalk::Step &Step) {
  return Step.MapperRoot && !has(Quirk::CountsMapperRoot);
}

bool copiesUnlessPresent(const RawMapItem &Item, abi::MapBit Direction) {
  return Item.hasAny(Direction) && !Item.hasAny(abi::Always) &&
         Item.Section.Size != 0;
}

} // namespace

void CountReplay::startEntering(std::span<const RawMapItem> NewItems,
                                const Site &At, int Device) {
  Items = NewItems;
  Walk.start(Items, ItemWalk::Order::Forward);
  Pointee.reset();
  Where = &At;
  DeviceNumber = Device;
  Entering = true;
  Finished = false;
}

void CountReplay::startExiting(DeviceTables &Tables,
                               std::span<const RawMapItem> NewItems,
                               const Site &At, int Device) {
  startEntering(NewItems, At, Device);
  Walk.start(Items, ItemWalk::Order::Backward);
  Entering = false;
  advance(Tables);
  Finished = std::ranges::none_of(Items, &RawMapItem::HasMapper);
}

std::optional<CountReplay::Lookup> CountReplay::nextLookup() {
  if (Pointee)
    return std::exchange(Pointee, std::nullopt);
  const auto Step = Walk.next();
  if (!Step)
    return std::nullopt;
  const RawMapItem &Item = Step->Item;
  const bool Counts = !Item.hasAny(abi::MemberOf) && !isUncountedRoot(*Step);
  const Origin From = Step->MapperRoot ? Origin::Mapper : Item.From;
  if (!Item.hasAny(abi::PointerAndObject))
    return Lookup{Item, From, Counts};
  Pointee = Lookup{Item, From, !Step->MapperRoot};
  return Lookup{{.Base = Item.Base,
                 .Section = {Item.Base, sizeof(void *)},
                 .Type = Item.Type & (abi::Hold | abi::Implicit)},
                Origin::AttachedPointer,
                Counts,
                true};
}

void CountReplay::enter(DeviceTables &Tables, const Lookup &Step) const {
  Allocation *Entry = entryFor(Tables.table(DeviceNumber), Step.Item);
  if (!Entry)
    return;
  // Only the runtime has kept this entry past the end of its old host data.
  if (Entry->HostDied && Entry->From == Origin::Clause &&
      !Entry->isProgramsOwn())
    Tables.revive(*Entry);
  if (std::uint32_t *Count =
          Step.Counts ? countFor(*Entry, Step.Item) : nullptr) {
    ++*Count;
    noteCount(*Entry, MappingEventKind::Retained);
    if (Step.IsPointerOfObject && Entry->StrandedRefs < 255)
      ++Entry->StrandedRefs;
  }
  const bool IsPartOfNew =
      !Step.Counts && !Entry->isPermanent() && Entry->references() == 1;
  if (copiesUnlessPresent(Step.Item, abi::To) && !IsPartOfNew)
    Entry->Past.add(MappingEventKind::SkippedIn, Where);
}

void CountReplay::exit(DeviceTables &Tables, const ItemWalk::Step &Step) const {
  const RawMapItem &Item = Step.Item;
  Allocation *Entry = entryFor(Tables.table(DeviceNumber), Item);
  if (!Entry)
    return;
  const bool Counts =
      (!Item.hasAny(abi::MemberOf) || Item.hasAny(abi::PointerAndObject)) &&
      !isUncountedRoot(Step);
  if (std::uint32_t *Count = countFor(*Entry, Item)) {
    if (Item.hasAny(abi::Delete))
      *Count = 1;
    if (Counts && *Count > 0) {
      --*Count;
      noteCount(*Entry, MappingEventKind::Released);
    }
  }
  const bool IsLast =
      !Entry->isPermanent() && Entry->references() == (Counts ? 0 : 1);
  if (copiesUnlessPresent(Item, abi::From) && !IsLast)
    Entry->Past.add(MappingEventKind::SkippedOut, Where);
}

// A launch's changes cancel out, and would crowd out the rest.
void CountReplay::noteCount(Allocation &Entry, MappingEventKind What) const {
  if (Where->Kind != Operation::Launch)
    Entry.Past.add(What, Where, Entry.references());
}

void CountReplay::advance(DeviceTables &Tables) {
  if (Entering)
    while (const auto Step = nextLookup())
      enter(Tables, *Step);
  else
    while (const auto Step = Walk.next())
      exit(Tables, *Step);
}

const RawMapItem *CountReplay::beginMapper(DeviceTables &Tables,
                                           const RawMapItem &First) {
  // A mapper over no elements pushes nothing, so the next one may not be it.
  while (!Finished) {
    advance(Tables);
    const RawMapItem *Owner = Walk.passMapperItem();
    if (!Owner || Owner->Section.Size != 0 ||
        Owner->Section.Begin == First.Section.Begin)
      return Owner;
  }
  return nullptr;
}

bool CountReplay::isAllocationFor(DeviceTables &Tables, const Lookup &Step,
                                  Address Source, std::uint64_t Size) const {
  constexpr std::uint64_t MaxPadding = 15;
  const AddressRange Section = Step.Item.Section;
  if (Section.Begin != Source || Section.Size == 0 ||
      Size - Section.Size > MaxPadding)
    return false;
  // The same bytes can be both firstprivate and, through a pointer, mapped.
  const bool AlsoPrivate =
      std::ranges::any_of(Items, [Source](const RawMapItem &Item) {
        return Item.hasAny(abi::Private) && Item.Section.Begin == Source;
      });
  const Allocation *Present =
      AlsoPrivate ? Tables.table(DeviceNumber).find(Section) : nullptr;
  return !Present || !Present->isReferenced();
}

std::optional<Allocation> CountReplay::allocated(DeviceTables &Tables,
                                                 Address Source,
                                                 AddressRange Allocated) {
  while (Entering && !Finished) {
    const auto Step = nextLookup();
    if (!Step) {
      Finished = !Walk.passMapperItem();
    } else if (!isAllocationFor(Tables, *Step, Source, Allocated.Size)) {
      enter(Tables, *Step);
    } else {
      const RawMapItem &Item = Step->Item;
      const auto Padding =
          static_cast<std::uint8_t>(Allocated.Size - Item.Section.Size);
      Allocation Entry{.Host = Source,
                       .HostBase = Item.sectionBase(),
                       .Target = Allocated.Begin + Padding,
                       .Size = Item.Section.Size,
                       .Name = Item.Name,
                       .CreatedAt = Where,
                       .Device = static_cast<std::int16_t>(DeviceNumber),
                       .Padding = Padding,
                       .From = Step->From,
                       .IsMappedTo = Item.hasAny(abi::To),
                       .IsMappedFrom = Item.hasAny(abi::From)};
      *countFor(Entry, Item) = 1;
      Finished = !Pointee && Walk.isAtEnd();
      return Entry;
    }
  }
  return std::nullopt;
}

void CountReplay::finish(DeviceTables &Tables) {
  while (!Finished) {
    advance(Tables);
    Finished = !Walk.passMapperItem();
  }
}

} // namespace ompxray
