#include "checks/access/AccessResults.h"

#include "checks/Classify.h"
#include "checks/Downgrades.h"
#include "checks/SharedObjects.h"
#include "checks/access/Carriers.h"
#include "checks/access/device/CpuKernels.h"
#include "model/HostHeap.h"
#include "support/Demangle.h"

#include <cstring>
#include <set>

namespace ompxray::access {
namespace {

using namespace layout;

/// A kernel searches these one by one.
constexpr std::size_t MaxWatchedPointers = 64;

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
                 (Pointer.Inside || !Pointer.argumentIn(L).NullIfUnmapped)
             ? Range
             : AddressRange{};
}

template <std::size_t Capacity>
std::string textOf(const char (&Letters)[Capacity]) {
  return {Letters, strnlen(Letters, Capacity)};
}

Place placeOf(const LogEntry::Frame &Frame) {
  return {textOf(Frame.File),
          lineIn(Frame.Line),
          textOf(Frame.Function),
          {},
          columnIn(Frame.Line)};
}

KernelAccess accessOf(const Launch &L, const LogEntry &Entry) {

  const bool Loads = (Entry.Flags & Reads) != 0;
  return {.L = L,
          .Kind = Entry.Flags & Calls       ? AccessKind::Call
                  : !(Entry.Flags & Writes) ? AccessKind::Read
                  : Loads                   ? AccessKind::Update
                                            : AccessKind::Write,
          .Bytes = {Entry.At, Entry.Size},
          .Base = Entry.Base,
          .Where = placesOf(Entry),
          .Team = Entry.Team,
          .Thread = Entry.Thread,
          .WasSkipped = Entry.WasSkipped != 0};
}

class LogMatcher {
public:
  LogMatcher(CheckContext &Ctx, const Launch &L,
             std::span<const BadPointer> BadPointers,
             std::span<const LoggedAccess> Records, Ending Ended)
      : Ctx(Ctx), L(L), BadPointers(BadPointers), Ended(Ended),
        Origins(Ctx, L, BadPointers, Records) {}

  void consider(const LoggedAccess &Next);
  AccessResults finish();

private:
  void foreignAccess(const KernelAccess &Access);
  void sectionAccess(const KernelAccess &Access, const LoggedAccess &Logged);
  bool isOthersMemory(Address Inside) const;
  bool sharedObjectAccess(const KernelAccess &Access, const LogEntry &Entry);
  void add(FindingKind Kind, Severity Level, AnyFacts Facts) {
    Findings.push_back(downgraded({Kind, Level, std::move(Facts)}));
  }

  CheckContext &Ctx;
  const Launch &L;
  std::span<const BadPointer> BadPointers;
  Ending Ended;
  const Carriers Origins;
  std::vector<Finding> Findings;
  /// The accesses that no bad pointer accounts for.
  std::vector<ForeignAccess> Nameless;
  /// Bad pointers, by their values.
  std::set<Address> Used, Read, Written, Escaped;
  /// The bad pointers that only point to the same memory as a pointer that was
  /// used.
  std::set<const BadPointer *> Bystanders;
};

/// An access that replaces its launch's warning keeps that kind, unless the
/// warning was about a plain host pointer.
FindingKind kindOf(const ForeignAccess &Access) {
  const bool IsHost = Access.Facts.isHostAddress();
  if (Access.Carrier &&
      (!IsHost || Access.Carrier->Kind == FindingKind::WrongDevice))
    return Access.Carrier->Kind;
  return IsHost ? FindingKind::HostMemoryAccess : FindingKind::OutOfSection;
}

void LogMatcher::foreignAccess(const KernelAccess &Access) {
  const auto Candidates = Origins.candidatesFor(Access.Base);
  const BadPointer *Carrier = Candidates.empty() ? nullptr : Candidates[0];
  if (Carrier && Origins.isBystander(*Carrier))
    Bystanders.insert(std::exchange(Carrier, nullptr));
  const bool IsAmbiguous = Carrier && Candidates.size() > 1;
  if (IsAmbiguous)
    Carrier = &Origins.namedInSource(Candidates, Access.Where[0]);
  const PointerFacts Facts =
      Carrier ? Carrier->Facts
              : classify(Ctx, Access.Bytes.Begin, L.DeviceNumber, false);
  if (!Facts.isHostAddress() && Facts.Kind != PointerKind::Freed &&
      Facts.Kind != PointerKind::OtherDevice)
    return;
  // Where a GPU would look the callee up, the CPU device uses the host's.
  if (!Carrier && L.On.TranslatesIndirectCalls && L.On.IsCpu &&
      (Access.Kind == AccessKind::Call ||
       (Facts.Alloc && Facts.Alloc->Calls != CallTarget::None)))
    return;
  if (!Carrier)
    return Nameless.push_back({Access, Facts});
  Used.insert(Facts.Value);
  if (Access.Kind != AccessKind::Write)
    Read.insert(Facts.Value);
  if (Access.Kind != AccessKind::Read)
    Written.insert(Facts.Value);
  const ForeignAccess Carried{Access, Facts, *Carrier,
                              IsAmbiguous ? Candidates[0]->path(L) : ""};
  add(kindOf(Carried), Severity::Error, Carried);
}

/// Whether it is device memory that OpenMP did not allocate.
bool LogMatcher::isOthersMemory(Address Inside) const {
  if (const auto Tables = Ctx.Tables.lock();
      Tables->natives().find(Inside) || Tables->findReleasedTarget(Inside))
    return Tables->natives().find(Inside) != nullptr;
  const auto Object =
      L.On.IsCpu ? TheHostHeap.containing(Inside) : std::nullopt;
  return Object && Object->OnDevice &&
         !Ctx.copyOf(&DeviceTables::findTarget, Object->Range.Begin);
}

void LogMatcher::sectionAccess(const KernelAccess &Access,
                               const LoggedAccess &Logged) {
  const LogEntry &Entry = Logged.Entry;
  const auto Section = Ctx.copyOf(&DeviceTables::findHolder, Entry.Section);
  // A pointer just past a section can equal a sound one to what lies there.
  if (!Section ||
      ((Entry.Flags & BaseIsStray) && Entry.What == Problem::OutOfSection &&
       (Section->From == Origin::DeclareTarget || isOthersMemory(Entry.At))))
    return;
  SectionAccess Inside{Access, *Section, Logged.State};
  // A token does not keep the base of its load. The launch may have passed it.
  if (!Entry.Base && Entry.What == Problem::Uninitialized)
    for (const Argument &Item : L.Arguments)
      if (const Address Passed = Item.Target ? Item.Target : Item.Value;
          isPointer(Item.PassedAs) && Passed <= Entry.At &&
          Section->targetRange().contains(Passed))
        Inside.Base = std::max(Inside.Base, Passed);
  const bool IsOverwritten =
      Logged.LostEarlier && Logged.LostEarlier->OverwrittenAt;
  if (Logged.Private && !Logged.HasEscaped) {
    LostPrivateWrite Lost = *Logged.Private;
    Lost.KernelRead = Access.Where[0];
    add(FindingKind::LostPrivateWrite, Severity::Warning, Lost);
  }
  if (Entry.What == Problem::Stale && Logged.Private)
    return;
  if (Entry.What == Problem::Stale)
    add(IsOverwritten ? FindingKind::OverwrittenResult
                      : FindingKind::StaleDeviceRead,
        Severity::Warning,
        StaleDeviceRead{Inside, Logged.HasEscaped, Logged.LostEarlier});
  else if (Entry.What == Problem::Uninitialized)
    add(FindingKind::UninitializedRead, Severity::Error,
        UninitializedDeviceRead{Inside, Logged.Origin, placeOf(Entry.Use)});
  else
    add(FindingKind::OutOfSection, Severity::Error,
        OutOfSectionAccess{Inside, Entry.What == Problem::InEscapedSection});
}

/// False unless the access's base is in one of the host's objects.
bool LogMatcher::sharedObjectAccess(const KernelAccess &Access,
                                    const LogEntry &Entry) {
  if (!L.On.SkipsMaps || !Entry.Section ||
      (Entry.What != Problem::OutOfSection && Entry.What != Problem::Forbidden))
    return false;
  std::optional<SharedObject> Object = sharedHeapObjectAt(Entry.Section);
  for (const SharedObject &Given : sharedObjectsOf(Ctx, L))
    if (Given.AsMapping.Host == Entry.Section)
      Object = Given;
  // Our own work may have taken the place of a freed one since.
  const bool IsFreed = Entry.What == Problem::Forbidden;
  if (!Object && (!IsFreed || !Origins.candidatesFor(Entry.Base).empty()))
    return false;
  const Address Begin = Entry.Section;
  add(IsFreed ? FindingKind::DanglingDevicePointer : FindingKind::OutOfSection,
      Severity::Error,
      SharedObjectAccess{{Access, Object ? Object->AsMapping
                                         : Allocation{Begin, Begin, Begin, 1}},
                         IsFreed});
  return true;
}

void LogMatcher::consider(const LoggedAccess &Next) {
  const LogEntry &Entry = Next.Entry;
  const KernelAccess Access = accessOf(L, Entry);
  if (sharedObjectAccess(Access, Entry))
    return;
  switch (Entry.What) {
  case Problem::PassedOn:
    return;
  case Problem::Escaped:
    for (const BadPointer *Carrier : Origins.candidatesFor(Entry.Base))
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
    return add(FindingKind::OutOfSection, Severity::Error, NullAccess{Access});
  case Problem::Unlinked:
    return add(FindingKind::UnmappedMember, Severity::Error,
               UnlinkedAccess{Access, demangle(variableIn(Entry))});
  case Problem::Uninitialized:
    if (!Entry.At)
      return add(
          FindingKind::UninitializedRead, Severity::Error,
          UnsetVariableRead{Access, variableIn(Entry), placeOf(Entry.Use)});
    [[fallthrough]];
  default:
    return sectionAccess(Access, Next);
  }
}

AccessResults LogMatcher::finish() {
  // What the kernel reached through a named pointer is the same mistake.
  if (Used.empty())
    for (const ForeignAccess &Access : Nameless)
      add(kindOf(Access), Severity::Error, Access);
  for (Finding &Found : Findings)
    if (auto *Access = std::get_if<ForeignAccess>(&Found.Facts);
        Access && Access->Carrier) {
      Access->LaunchReads = Read.contains(Access->Facts.Value);
      Access->LaunchWrites = Written.contains(Access->Facts.Value);
    }
  AccessResults Result{std::move(Findings), {}};
  std::size_t Watched = 0;
  for (const BadPointer &Original : BadPointers) {
    BadPointer Pointer = Original;
    const bool WasWatched =
        forbiddenRangeOf(L, Pointer).Size && ++Watched <= MaxWatchedPointers;
    if (Used.contains(Pointer.Facts.Value))
      continue;
    if (Bystanders.contains(&Original) ||
        (WasWatched && Ended == Ending::Complete && Nameless.empty() &&
         !Escaped.contains(Pointer.Facts.Value)))
      Pointer.Use = KernelUse::None;
    else if (Ended == Ending::Complete && Result.Findings.empty())
      Pointer.Use = KernelUse::Harmless;
    Result.BadPointers.push_back(std::move(Pointer));
  }
  return Result;
}

} // namespace

std::vector<Place> placesOf(const LogEntry &Entry) {
  std::vector<Place> Places;
  for (const LogEntry::Frame &Frame :
       std::span(Entry.Frames)
           .first(std::clamp(Entry.FrameCount, 1U, LogEntry::MaxFrames)))
    Places.push_back(placeOf(Frame));
  return Places;
}

std::string variableIn(const LogEntry &Entry) { return textOf(Entry.Variable); }

LaunchSections sectionsFor(CheckContext &Ctx, const Launch &L,
                           std::span<const BadPointer> BadPointers,
                           Address Trace) {
  LaunchSections Extra{.Trace = Trace};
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
  if (L.On.SkipsMaps)
    for (const SharedObject &Object : sharedObjectsOf(Ctx, L))
      Extra.Special.push_back(sectionOf(Object));
  std::size_t Watched = 0;
  for (const BadPointer &Pointer : BadPointers)
    if (const AddressRange Range = forbiddenRangeOf(L, Pointer);
        Range.Size && ++Watched <= MaxWatchedPointers)
      Extra.Special.push_back(
          {.Begin = Range.Begin,
           .End = Range.end(),
           .Use = L.On.IsCpu && Pointer.Facts.Kind != PointerKind::Freed
                      ? Policy::Report
                      : Policy::Skip});
  return Extra;
}

AccessResults matchLogToPointers(CheckContext &Ctx, const Launch &L,
                                 std::span<const BadPointer> BadPointers,
                                 std::span<const LoggedAccess> Records,
                                 Ending Ended) {
  LogMatcher Work(Ctx, L, BadPointers, Records, Ended);
  // In the order of the source, so that the same finding leads in every run.
  std::vector<const LoggedAccess *> Ordered;
  Ordered.reserve(Records.size());
  for (const LoggedAccess &Next : Records)
    Ordered.push_back(&Next);
  std::ranges::sort(Ordered, {}, [](const LoggedAccess *Next) {
    const LogEntry::Frame &Own = Next->Entry.Frames[0];
    return std::tuple(textOf(Own.File), lineIn(Own.Line),
                      Next->Entry.Flags & Writes, Next->Entry.Section);
  });
  for (const LoggedAccess *Next : Ordered)
    Work.consider(*Next);
  return Work.finish();
}

} // namespace ompxray::access
