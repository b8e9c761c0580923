#include "access/AccessResults.h"

#include "checks/Classify.h"
#include "checks/KernelAccesses.h"
#include "model/HostHeap.h"
#include "support/Demangle.h"
#include "support/Hash.h"

#include <cstring>
#include <set>

namespace ompxray::access {
namespace {

using namespace layout;

/// A kernel searches these one by one.
constexpr std::size_t MaxWatchedSuspects = 64;

/// Empty unless an access to it is certain to be wrong, and to be seen.
AddressRange forbiddenRangeOf(const Launch &L, const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  bool IsWrong = Facts.Kind == PointerKind::Freed ||
                 (Facts.Kind == PointerKind::OtherDevice && L.On.IsCpu);
  if (Facts.isHostAddress()) {
    const auto Object = TheHostHeap.startingAt(Facts.Extent.Begin);
    IsWrong = L.On.hostAccess() == HostAccess::None &&
              !(L.On.IsCpu && Object && Object->OnDevice);
  }
  const AddressRange Range = Facts.Extent.contains(Facts.Value)
                                 ? Facts.Extent
                                 : AddressRange{Facts.Value, 1};
  const auto Overlaps = [Range](AddressRange New) {
    return New.overlaps(Range);
  };
  return IsWrong && std::ranges::none_of(L.Allocated, Overlaps) &&
                 (Pointer.Inside || !L.Arguments[Pointer.Index].NullIfUnmapped)
             ? Range
             : AddressRange{};
}

template <std::size_t Capacity>
std::string textOf(const char (&Letters)[Capacity]) {
  return {Letters, strnlen(Letters, Capacity)};
}

KernelAccess accessOf(const Record &Entry) {
  using Action = KernelAccess::Action;
  const bool Loads = (Entry.Flags & Reads) != 0;
  KernelAccess Access{.Kind = Entry.Flags & Calls       ? Action::Call
                              : !(Entry.Flags & Writes) ? Action::Read
                              : Loads                   ? Action::Update
                                                        : Action::Write,
                      .Bytes = {Entry.At, Entry.Size},
                      .Base = Entry.Base,
                      .Team = Entry.Team,
                      .Thread = Entry.Thread,
                      .WasSkipped = Entry.WasSkipped != 0};

  for (const Record::Frame &Frame :
       std::span(Entry.Frames)
           .first(std::clamp(Entry.FrameCount, 1U, Record::MaxFrames)))
    Access.Where.push_back(
        {textOf(Frame.File), Frame.Line, textOf(Frame.Function)});
  return Access;
}

class LogMatcher {
public:
  LogMatcher(CheckContext &Ctx, const Activity &Current, Ending Ended)
      : Ctx(Ctx), L(Current.L), BadPointers(Current.BadPointers), Ended(Ended) {
  }

  void consider(const Logged &Next);
  AccessResults finish();

private:
  const BadPointer *carrierOf(Address Base) const;
  void foreignAccess(const KernelAccess &Access);
  void nullAccess(const KernelAccess &Access);
  void unlinkedAccess(const KernelAccess &Access, std::string Name);
  bool isOthersMemory(Address Inside) const;
  bool mayBeShifted(Address Base, const Allocation &Section) const;
  std::size_t fingerprintOf(const KernelAccess &Access, std::size_t What) const;

  CheckContext &Ctx;
  const Launch &L;
  std::span<const BadPointer> BadPointers;
  Ending Ended;
  std::vector<LazyFinding> Findings, Nameless;
  /// By their values.
  std::set<Address> Used, Escaped;
};

std::size_t LogMatcher::fingerprintOf(const KernelAccess &Access,
                                      std::size_t What) const {
  std::size_t Hash = hashOf(L.Where, What);
  for (const Place &Frame : Access.Where)
    Hash = hashOf(Hash, Frame.File, Frame.Line);
  return Hash;
}

/// The suspect that Base was most likely computed from, or null.
const BadPointer *LogMatcher::carrierOf(Address Base) const {
  constexpr Address Near = 1 << 16;
  const auto Rank = [Base](const BadPointer *Pointer) {
    return std::pair(Base - Pointer->Facts.Value,
                     Pointer->Reason != Downgrade::None);
  };
  const BadPointer *Best = nullptr;
  for (const BadPointer &Pointer : BadPointers) {
    const PointerFacts &Facts = Pointer.Facts;
    if (Pointer.Reason != Downgrade::WorksOnLlvm &&
        (Base == Facts.Value || Facts.Extent.contains(Base) ||
         (!Facts.Extent.Size && Base - Facts.Value < Near)) &&
        (!Best || Rank(&Pointer) < Rank(Best)))
      Best = &Pointer;
  }
  return Best;
}

void LogMatcher::foreignAccess(const KernelAccess &Access) {
  const BadPointer *Carrier = carrierOf(Access.Base);
  const PointerFacts Facts =
      Carrier ? Carrier->Facts
              : classify(Ctx, Access.Bytes.Begin, L.DeviceNumber, false);
  if (!Facts.isHostAddress() && Facts.Kind != PointerKind::Freed &&
      Facts.Kind != PointerKind::OtherDevice)
    return;
  if (Carrier)
    Used.insert(Facts.Value);
  const std::size_t Name = !Carrier          ? 0
                           : Carrier->Inside ? Carrier->Inside->Fingerprint
                                             : Carrier->Index + 1;
  (Carrier ? Findings : Nameless)
      .push_back({fingerprintOf(Access, hashOf(Facts.Kind, Name,
                                               L.On.ReadsPageableMemory)),
                  [&Ctx = Ctx, &L = L, Access, Facts,
                   Pointer = Carrier ? std::optional(*Carrier) : std::nullopt] {
                    return explainForeignAccess(Ctx, L, Access, Facts, Pointer);
                  },
                  Carrier ? Carrier->subjects() : Subjects{Access.Bytes}});
}

void LogMatcher::nullAccess(const KernelAccess &Access) {
  Findings.push_back({fingerprintOf(Access, 0), [&Ctx = Ctx, &L = L, Access] {
                        return explainNullAccess(Ctx, L, Access);
                      }});
}

void LogMatcher::unlinkedAccess(const KernelAccess &Access, std::string Name) {
  Findings.push_back({fingerprintOf(Access, hashOf(Name)),
                      [&Ctx = Ctx, &L = L, Access, Name = std::move(Name)] {
                        return explainUnlinkedAccess(Ctx, L, Access, Name);
                      }});
}

/// Whether it is device memory that OpenMP did not allocate.
bool LogMatcher::isOthersMemory(Address Inside) const {
  if (const auto Tables = Ctx.Tables.lock();
      Tables->natives().find(Inside) || Tables->findReleasedTarget(Inside))
    return Tables->natives().find(Inside) != nullptr;
  const auto Object =
      L.On.IsCpu ? TheHostHeap.containing(Inside) : std::nullopt;
  return Object && Object->OnDevice &&
         !findAllocation(Ctx, Object->Range.Begin);
}

/// A base that the runtime has translated certainly stems from its section.
bool LogMatcher::mayBeShifted(Address Base, const Allocation &Section) const {
  const auto IsRaw = [Base](const Argument &Item) {
    return !Item.Target && Item.Value == Base;
  };
  return !std::ranges::count(L.Arguments, Base, &Argument::Target) &&
         (Section.isBlock() || Section.HasEscaped ||
          std::ranges::any_of(L.Arguments, IsRaw));
}

void LogMatcher::consider(const Logged &Next) {
  const Record &Entry = Next.Entry;
  const KernelAccess Access = accessOf(Entry);
  switch (Entry.What) {
  case Problem::Escaped:
    if (const BadPointer *Carrier = carrierOf(Entry.Base))
      Escaped.insert(Carrier->Facts.Value);
    return;
  case Problem::Unfamiliar:
    // What did not fault was valid.
    if (Ended != Ending::Crashed && !L.On.ReadsPageableMemory)
      return;
    [[fallthrough]];
  case Problem::Forbidden:
    return foreignAccess(Access);
  case Problem::Null:
    return nullAccess(Access);
  case Problem::Unlinked:
    return unlinkedAccess(Access, demangle(textOf(Entry.Link)));
  default:
    break;
  }
  std::optional<Allocation> Section;
  if (const auto Tables = Ctx.Tables.lock();
      const Allocation *Live = Tables->findHolder(Entry.Section))
    Section = *Live;
  // A pointer just past a section can equal a sound one to what lies there.
  if (!Section ||
      ((Entry.Flags & BaseIsStray) && Entry.What == Problem::OutOfSection &&
       (Section->From == Origin::DeclareTarget || isOthersMemory(Entry.At))))
    return;
  const bool IsDoubtful = Entry.What == Problem::InEscapedSection
                              ? mayBeShifted(Entry.Base, *Section)
                              : Next.Stale.MayBeOverwritten;
  const AddressRange OnHost{Section->Host + (Entry.At - Section->Target),
                            Section->isBlock() ? 0 : Entry.Size};
  Findings.push_back(
      {fingerprintOf(Access, hashOf(Entry.What, IsDoubtful, Section->Name,
                                    Section->CreatedAt)),
       [&Ctx = Ctx, &L = L, Access, Mapping = *Section, What = Entry.What,
        Stale = Next.Stale, IsDoubtful] {
         if (What == Problem::Stale)
           return explainStaleRead(Ctx, L, Access, Mapping, Stale);
         return What == Problem::Uninitialized
                    ? explainUnsetRead(Ctx, L, Access, Mapping)
                    : explainOutOfSection(Ctx, L, Access, Mapping, IsDoubtful);
       },
       {Access.Bytes, OnHost}});
}

AccessResults LogMatcher::finish() {
  // What the kernel reached through a named pointer is the same mistake.
  if (Used.empty())
    std::ranges::move(Nameless, std::back_inserter(Findings));
  AccessResults Result{std::move(Findings), {}};
  std::size_t Watched = 0;
  for (BadPointer Pointer : BadPointers) {
    const bool WasWatched =
        forbiddenRangeOf(L, Pointer).Size && ++Watched <= MaxWatchedSuspects;
    if (Used.contains(Pointer.Facts.Value))
      continue;
    if (WasWatched && Ended == Ending::Complete && Nameless.empty() &&
        !Escaped.contains(Pointer.Facts.Value)) {
      Pointer.Reason = Downgrade::NotAccessed;
    } else if (Pointer.Facts.Kind == PointerKind::Unknown &&
               Pointer.Reason == Downgrade::None && Ended == Ending::Complete &&
               Result.Findings.empty()) {
      Pointer.Reason = Downgrade::DidNotFault;
    }
    Result.BadPointers.push_back(std::move(Pointer));
  }
  return Result;
}

} // namespace

LaunchSections sectionsFor(const Activity &Current) {
  const Launch &L = Current.L;
  LaunchSections Extra;
  for (const Argument &Item : L.Arguments)
    if (Item.Target && Item.Position != Argument::None && !Item.Attached &&
        (Item.PassedAs == Route::Storage ||
         Item.PassedAs == Route::ExplicitSection) &&
        Item.Base != Item.Value)
      Extra.Shifted.push_back({.Begin = Item.Target,
                               .Base = Item.Target - (Item.Value - Item.Base)});
  for (const Argument &Item : L.Arguments)
    if (Item.Target || (isPointer(Item.PassedAs) && Item.Value))
      Extra.Pointers.push_back(Item.Target ? Item.Target : Item.Value);
  // Mappings are among these too, but the table is searched first.
  for (const AddressRange Copy : L.Allocated)
    Extra.Special.push_back({Copy.Begin, Copy.end()});
  std::size_t Watched = 0;
  for (const BadPointer &Pointer : Current.BadPointers)
    if (const AddressRange Range = forbiddenRangeOf(L, Pointer);
        Range.Size && ++Watched <= MaxWatchedSuspects)
      Extra.Special.push_back(
          {.Begin = Range.Begin,
           .End = Range.end(),
           .Use = L.On.IsCpu && Pointer.Facts.Kind != PointerKind::Freed
                      ? Policy::Report
                      : Policy::Skip});
  return Extra;
}

AccessResults matchLogToPointers(CheckContext &Ctx, const Activity &Current,
                                 std::span<const Logged> Records,
                                 Ending Ended) {
  LogMatcher Work(Ctx, Current, Ended);
  // In the order of the source, so that the same finding leads in every run.
  std::vector<const Logged *> Ordered;
  Ordered.reserve(Records.size());
  for (const Logged &Next : Records)
    Ordered.push_back(&Next);
  std::ranges::sort(Ordered, {}, [](const Logged *Next) {
    const Record::Frame &Own = Next->Entry.Frames[0];
    return std::tuple(textOf(Own.File), Own.Line, Next->Entry.Flags & Writes,
                      Next->Entry.Section);
  });
  for (const Logged *Next : Ordered)
    Work.consider(*Next);
  return Work.finish();
}

} // namespace ompxray::access
