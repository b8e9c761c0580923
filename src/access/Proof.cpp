#include "access/Proof.h"

#include "checks/Classify.h"
#include "checks/KernelAccesses.h"
#include "model/HostHeap.h"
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
  const auto Text = [](const auto &Letters) {
    return std::string(Letters, strnlen(Letters, sizeof Letters));
  };
  for (const Record::Frame &Frame :
       std::span(Entry.Frames)
           .first(std::clamp(Entry.FrameCount, 1U, Record::MaxFrames)))
    Tried.Where.push_back({Text(Frame.File), Frame.Line, Text(Frame.Function)});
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
      .push_back({fingerprintOf(Tried, hashOf(Facts.Kind, Name)),
                  [&Known = Known, &Within = Within, Tried, Facts,
                   Pointer = Carrier ? std::optional(*Carrier) : std::nullopt] {
                    return explainForeignAccess(Known, Within, Tried, Facts,
                                                Pointer);
                  }});
}

void Prover::nullAccess(const KernelAccess &Tried) {
  Findings.push_back(
      {fingerprintOf(Tried, 0), [&Known = Known, &Within = Within, Tried] {
         return explainNullAccess(Known, Within, Tried);
       }});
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
  default:
    break;
  }
  std::optional<Allocation> Section;
  if (const auto Tables = Known.Tables.lock();
      const Allocation *Live = Tables->findHolder(Entry.Section))
    Section = *Live;
  if (!Section)
    return;
  Findings.push_back(
      {fingerprintOf(Tried,
                     hashOf(Entry.What, Section->Name, Section->CreatedAt)),
       [&Known = Known, &Within = Within, Tried, Mapping = *Section,
        What = Entry.What, Stale = Next.Stale] {
         if (What == Problem::OutOfSection)
           return explainOutOfSection(Known, Within, Tried, Mapping);
         return What == Problem::Stale
                    ? explainStaleRead(Known, Within, Tried, Mapping, Stale)
                    : explainUnsetRead(Known, Within, Tried, Mapping);
       }});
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
    if (Used.contains(Pointer.Facts.Value)) {
      if (Pointer.Kind != FindingKind::DanglingDevicePointer &&
          Pointer.Kind != FindingKind::WrongDevice)
        continue;
      Pointer.Because = Excuse::None;
    } else if (WasWatched && How == Ending::Complete && Nameless.empty() &&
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
  for (const Logged &Next : Records)
    Work.consider(Next);
  return Work.finish();
}

} // namespace ompxray::access
