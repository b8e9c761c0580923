#include "access/Proof.h"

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
AddressRange forbiddenRangeOf(const Launch &Within, const Suspect &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  bool IsWrong = Facts.Kind == PointerKind::Freed ||
                 (Facts.Kind == PointerKind::OtherDevice && Within.On.IsCpu);
  if (Facts.isHostAddress()) {
    const auto Object = TheHostHeap.startingAt(Facts.Extent.Begin);
    IsWrong = Within.On.hostAccess() == HostAccess::None &&
              !(Within.On.IsCpu && Object && Object->OnDevice);
  }
  const AddressRange Range = Facts.Extent.contains(Facts.Value)
                                 ? Facts.Extent
                                 : AddressRange{Facts.Value, 1};
  const auto Overlaps = [Range](AddressRange New) {
    return New.overlaps(Range);
  };
  return IsWrong && std::ranges::none_of(Within.Allocated, Overlaps) &&
                 (Pointer.Inside ||
                  !Within.Arguments[Pointer.Index].NullIfUnmapped)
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
  KernelAccess Tried{.Does = Entry.Flags & Calls       ? Action::Call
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
    Tried.Where.push_back(
        {textOf(Frame.File), Frame.Line, textOf(Frame.Function)});
  return Tried;
}

class Prover {
public:
  Prover(Evidence &Known, const Activity &Current, Ending How)
      : Known(Known), Within(Current.Subject), Suspects(Current.Suspects),
        How(How) {}

  void consider(const Logged &Next);
  Proof finish();

private:
  const Suspect *carrierOf(Address Base) const;
  void foreignAccess(const KernelAccess &Tried);
  void nullAccess(const KernelAccess &Tried);
  void unlinkedAccess(const KernelAccess &Tried, std::string Name);
  bool isOthersMemory(Address Inside) const;
  bool mayBeShifted(Address Base, const Allocation &Section) const;
  std::size_t fingerprintOf(const KernelAccess &Tried, std::size_t What) const;

  Evidence &Known;
  const Launch &Within;
  std::span<const Suspect> Suspects;
  Ending How;
  std::vector<LazyFinding> Findings, Nameless;
  /// By their values.
  std::set<Address> Used, Lent;
};

std::size_t Prover::fingerprintOf(const KernelAccess &Tried,
                                  std::size_t What) const {
  std::size_t Hash = hashOf(Within.Where, What);
  for (const Place &Frame : Tried.Where)
    Hash = hashOf(Hash, Frame.File, Frame.Line);
  return Hash;
}

/// The suspect that Base was most likely computed from, or null.
const Suspect *Prover::carrierOf(Address Base) const {
  constexpr Address Near = 1 << 16;
  const auto Rank = [Base](const Suspect *Pointer) {
    return std::pair(Base - Pointer->Facts.Value,
                     Pointer->Because != Excuse::None);
  };
  const Suspect *Best = nullptr;
  for (const Suspect &Pointer : Suspects) {
    const PointerFacts &Facts = Pointer.Facts;
    if (Pointer.Because != Excuse::WorksOnLlvm &&
        (Base == Facts.Value || Facts.Extent.contains(Base) ||
         (!Facts.Extent.Size && Base - Facts.Value < Near)) &&
        (!Best || Rank(&Pointer) < Rank(Best)))
      Best = &Pointer;
  }
  return Best;
}

void Prover::foreignAccess(const KernelAccess &Tried) {
  const Suspect *Carrier = carrierOf(Tried.Base);
  const PointerFacts Facts =
      Carrier ? Carrier->Facts
              : classify(Known, Tried.Bytes.Begin, Within.DeviceNumber, false);
  if (!Facts.isHostAddress() && Facts.Kind != PointerKind::Freed &&
      Facts.Kind != PointerKind::OtherDevice)
    return;
  if (Carrier)
    Used.insert(Facts.Value);
  const std::size_t Name = !Carrier          ? 0
                           : Carrier->Inside ? Carrier->Inside->Fingerprint
                                             : Carrier->Index + 1;
  (Carrier ? Findings : Nameless)
      .push_back({fingerprintOf(Tried, hashOf(Facts.Kind, Name,
                                              Within.On.ReadsPageableMemory)),
                  [&Known = Known, &Within = Within, Tried, Facts,
                   Pointer = Carrier ? std::optional(*Carrier) : std::nullopt] {
                    return explainForeignAccess(Known, Within, Tried, Facts,
                                                Pointer);
                  },
                  Carrier ? Carrier->subjects() : Subjects{Tried.Bytes}});
}

void Prover::nullAccess(const KernelAccess &Tried) {
  Findings.push_back(
      {fingerprintOf(Tried, 0), [&Known = Known, &Within = Within, Tried] {
         return explainNullAccess(Known, Within, Tried);
       }});
}

void Prover::unlinkedAccess(const KernelAccess &Tried, std::string Name) {
  Findings.push_back(
      {fingerprintOf(Tried, hashOf(Name)),
       [&Known = Known, &Within = Within, Tried, Name = std::move(Name)] {
         return explainUnlinkedAccess(Known, Within, Tried, Name);
       }});
}

/// Whether it is device memory that OpenMP did not allocate.
bool Prover::isOthersMemory(Address Inside) const {
  if (const auto Tables = Known.Tables.lock();
      Tables->natives().find(Inside) || Tables->findReleasedTarget(Inside))
    return Tables->natives().find(Inside) != nullptr;
  const auto Object =
      Within.On.IsCpu ? TheHostHeap.containing(Inside) : std::nullopt;
  return Object && Object->OnDevice &&
         !findAllocation(Known, Object->Range.Begin);
}

/// A base that the runtime has translated certainly stems from its section.
bool Prover::mayBeShifted(Address Base, const Allocation &Section) const {
  const auto IsRaw = [Base](const Argument &Item) {
    return !Item.Target && Item.Value == Base;
  };
  return !std::ranges::count(Within.Arguments, Base, &Argument::Target) &&
         (Section.isBlock() || Section.IsExposed ||
          std::ranges::any_of(Within.Arguments, IsRaw));
}

void Prover::consider(const Logged &Next) {
  const Record &Entry = Next.Entry;
  const KernelAccess Tried = accessOf(Entry);
  switch (Entry.What) {
  case Problem::Lent:
    if (const Suspect *Carrier = carrierOf(Entry.Base))
      Lent.insert(Carrier->Facts.Value);
    return;
  case Problem::Unfamiliar:
    // What did not fault was valid.
    if (How != Ending::Crashed && !Within.On.ReadsPageableMemory)
      return;
    [[fallthrough]];
  case Problem::Forbidden:
    return foreignAccess(Tried);
  case Problem::Null:
    return nullAccess(Tried);
  case Problem::Unlinked:
    return unlinkedAccess(Tried, demangle(textOf(Entry.Link)));
  default:
    break;
  }
  std::optional<Allocation> Section;
  if (const auto Tables = Known.Tables.lock();
      const Allocation *Live = Tables->findHolder(Entry.Section))
    Section = *Live;
  // A pointer just past a section can equal a sound one to what lies there.
  if (!Section ||
      ((Entry.Flags & BaseIsStray) && Entry.What == Problem::OutOfSection &&
       (Section->From == Origin::DeclareTarget || isOthersMemory(Entry.At))))
    return;
  const bool IsDoubtful = Entry.What == Problem::InExposedSection
                              ? mayBeShifted(Entry.Base, *Section)
                              : Next.Stale.MayBeOverwritten;
  const AddressRange OnHost{Section->Host + (Entry.At - Section->Target),
                            Section->isBlock() ? 0 : Entry.Size};
  Findings.push_back(
      {fingerprintOf(Tried, hashOf(Entry.What, IsDoubtful, Section->Name,
                                   Section->CreatedAt)),
       [&Known = Known, &Within = Within, Tried, Mapping = *Section,
        What = Entry.What, Stale = Next.Stale, IsDoubtful] {
         if (What == Problem::Stale)
           return explainStaleRead(Known, Within, Tried, Mapping, Stale);
         return What == Problem::Uninitialized
                    ? explainUnsetRead(Known, Within, Tried, Mapping)
                    : explainOutOfSection(Known, Within, Tried, Mapping,
                                          IsDoubtful);
       },
       {Tried.Bytes, OnHost}});
}

Proof Prover::finish() {
  // What the kernel reached through a named pointer is the same mistake.
  if (Used.empty())
    std::ranges::move(Nameless, std::back_inserter(Findings));
  Proof Result{std::move(Findings), {}};
  std::size_t Watched = 0;
  for (Suspect Pointer : Suspects) {
    const bool WasWatched = forbiddenRangeOf(Within, Pointer).Size &&
                            ++Watched <= MaxWatchedSuspects;
    if (Used.contains(Pointer.Facts.Value))
      continue;
    if (WasWatched && How == Ending::Complete && Nameless.empty() &&
        !Lent.contains(Pointer.Facts.Value)) {
      Pointer.Because = Excuse::NotAccessed;
    } else if (Pointer.Facts.Kind == PointerKind::Unknown &&
               Pointer.Because == Excuse::None && How == Ending::Complete &&
               Result.Findings.empty()) {
      Pointer.Because = Excuse::DidNotFault;
    }
    Result.Suspects.push_back(std::move(Pointer));
  }
  return Result;
}

} // namespace

LaunchSections sectionsFor(const Activity &Current) {
  const Launch &Within = Current.Subject;
  LaunchSections Extra;
  for (const Argument &Item : Within.Arguments)
    if (Item.Target && Item.Position != Argument::None && !Item.Attached &&
        (Item.How == Route::Storage || Item.How == Route::ExplicitSection) &&
        Item.Base != Item.Value)
      Extra.Shifted.push_back({.Begin = Item.Target,
                               .Base = Item.Target - (Item.Value - Item.Base)});
  for (const Argument &Item : Within.Arguments)
    if (Item.Target || (isPointer(Item.How) && Item.Value))
      Extra.Pointers.push_back(Item.Target ? Item.Target : Item.Value);
  // Mappings are among these too, but the table is searched first.
  for (const AddressRange Copy : Within.Allocated)
    Extra.Special.push_back({Copy.Begin, Copy.end()});
  std::size_t Watched = 0;
  for (const Suspect &Pointer : Current.Suspects)
    if (const AddressRange Range = forbiddenRangeOf(Within, Pointer);
        Range.Size && ++Watched <= MaxWatchedSuspects)
      Extra.Special.push_back(
          {.Begin = Range.Begin,
           .End = Range.end(),
           .Use = Within.On.IsCpu && Pointer.Facts.Kind != PointerKind::Freed
                      ? Policy::Report
                      : Policy::Skip});
  return Extra;
}

Proof prove(Evidence &Known, const Activity &Current,
            std::span<const Logged> Records, Ending How) {
  Prover Work(Known, Current, How);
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
