// The changes that bring a value to the side that reads it, or save a copy.
#include "remedies/Changes.h"
#include "support/SafeRead.h"

#include <algorithm>

namespace ompxray {
namespace {

/// The compiler would drop the direction of a new update too.
bool hasDroppedUpdate(const CopyState &State) {
  return std::ranges::any_of(State.Skipped, &SkippedUpdate::IsDropped);
}

/// Whether the start of the host's copy is more than one value repeated.
/// Guess: only such data is an input that the host may mean to use again. If
/// that is false, an edit counts as exact that should be reviewed, or the
/// reverse.
bool hasPattern(AddressRange Host) {
  constexpr std::size_t MaxCompared = 1 << 20;
  const std::size_t Period =
      Host.Size > 2 * sizeof(double) ? sizeof(double) : 1;
  std::vector<std::byte> Bytes(std::min(Host.Size, MaxCompared));
  return !safeRead(Host.Begin, Bytes) ||
         !std::equal(Bytes.begin() + Period, Bytes.end(), Bytes.begin());
}

ChangeIfAny initializeOrigin(RemedyBuilder &Builder,
                             const UnsetOrigin &Origin) {
  if (!Origin.Variable.empty() || Origin.Source.isBlock() ||
      hasDroppedUpdate(Origin.State))
    return std::nullopt;
  return remedy::SendToDevice{
      Builder.copyOf(Origin.Source, Origin.By, Origin.State), true,
      !Origin.Others.empty()};
}

remedy::FetchResult fetchResult(RemedyBuilder &Builder, const HostRead &Read) {
  remedy::FetchResult Change{
      Builder.copyOf(Read.Mapping, Read.Cause, Read.State)};
  Change.IsReleased = Read.ReleasedAt.has_value();
  Change.ReleasedAt = Builder.directive(Read.ReleasedAt.value_or(nullptr));
  return Change;
}

} // namespace

ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const UninitializedDeviceRead &Facts) {
  Builder.setStack(*Facts.L.Where);
  if (Facts.Origin)
    return initializeOrigin(Builder, *Facts.Origin);
  if (Facts.Section.isBlock() || hasDroppedUpdate(Facts.State))
    return std::nullopt;
  return remedy::SendToDevice{
      Builder.copyOf(Facts.Section, Facts.L.Where, Facts.State), true};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleDeviceRead &Facts) {
  const HostRead *Lost = Facts.LostEarlier.get();
  if ((Lost && Lost->OverwrittenAt) || hasDroppedUpdate(Facts.State))
    return std::nullopt;
  if (Lost)
    return Lost->ReleasedAt ? ChangeIfAny(fetchResult(Builder, *Lost))
                            : std::nullopt;
  if (Builder.Ctx.copiesArgumentAt(Facts.State.HostWriter))
    return std::nullopt;
  Builder.setStack(*Facts.L.Where);
  return remedy::SendToDevice{
      Builder.copyOf(Facts.Section, Facts.L.Where, Facts.State)};
}

ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const UninitializedHostRead &Facts) {
  if (!Facts.Code)
    return std::nullopt;
  if (Facts.Origin) {
    Builder.setHostStack(Facts.Code);
    return initializeOrigin(Builder, *Facts.Origin);
  }
  const CopyState &State = Facts.State;
  if (State.KernelsWrite == (State.HostWriter != 0))
    return std::nullopt;
  const remedy::CopyOfMapping Copy =
      Builder.copyOf(Facts.Mapping, Facts.Cause, State);
  // If only the host has set the data, nothing should come back.
  return State.KernelsWrite ? ChangeIfAny(remedy::KeepHostValues{Copy})
                            : ChangeIfAny(remedy::DropCopyBack{Copy});
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleHostRead &Facts) {
  if (Builder.Ctx.copiesArgumentAt(Facts.Code) ||
      hasDroppedUpdate(Facts.State) ||
      Builder.Ctx.copiesArgumentAt(Facts.State.HostWriter))
    return std::nullopt;
  if (Facts.OverwrittenWriter)
    return Facts.State.KernelsWrite
               ? std::nullopt
               : ChangeIfAny(remedy::DropCopyBack{
                     Builder.copyOf(Facts.Mapping, Facts.Cause, Facts.State),
                     true});
  Builder.setHostStack(Facts.Code);
  const History Past = Builder.Ctx.currentFormOf(Facts.Mapping).Past;
  remedy::FetchResult Change = fetchResult(Builder, Facts);
  Change.HostReads = true;
  if (const PartialUpdate *Short = Facts.missedBy();
      Short && Short->Host.Begin == Facts.Mapping.Host)
    Change.ShortUpdate = Builder.directive(Short->At);
  Change.WasFetched = Past.last(MappingEventKind::CopiedOut) != nullptr;
  Change.FetchedAt = Builder.directive(Past.last(MappingEventKind::CopiedOut));
  Change.WasSent = Past.last(MappingEventKind::CopiedIn) != nullptr;
  Change.HostHasPattern =
      !Facts.Mapping.isBlock() && hasPattern(Facts.Mapping.hostRange());
  return Change;
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const EarlyHostRead &Facts) {
  Builder.setHostStack(Facts.Code);
  return remedy::WaitForTask{{Builder.directive(Facts.Cause)}};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const OverwrittenResult &Facts) {
  return remedy::ReverseUpdate{
      Builder.copyOf(Facts.Mapping, Facts.OverwrittenAt, Facts.State)};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const LostPrivateWrite &Facts) {
  if (Facts.Clause)
    return std::nullopt;
  return remedy::ReturnScalar{
      {Builder.directive(Facts.Launched), Facts.Name->Name}};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const WastedWork &Facts) {
  using enum WasteReason;
  if (!Facts.Name || Facts.Reason == PartlyTouched)
    return std::nullopt;
  const remedy::ItemOfDirective Item{Builder.directive(&Facts.Where),
                                     Facts.Name->Name};
  const bool IsCopyBack =
                 Facts.Reason == HostHeldIt || Facts.Reason == UnreadOnHost,
             IsAlways = Facts.WastedCopies == Facts.Copies;
  if (Facts.Reason == RoundTrip || Facts.Reason == SentAgain ||
      Facts.Reason == Reallocated ||
      (IsCopyBack && !IsAlways && Facts.Where.Kind != Operation::Update)) {
    Builder.setStack(Facts.Where);
    // If more than the first copy was needed, an outer loop changes the data.
    return remedy::MapAroundLoop{Item,
                                 Facts.Copies <= Facts.WastedCopies + 1 ||
                                     Facts.Reason == Reallocated,
                                 Facts.Resets == Reset::IsNeeded || IsCopyBack};
  }
  if (Facts.Reason == Untouched)
    return remedy::DropItem{Item};
  return IsAlways ? ChangeIfAny(remedy::DropWastedCopy{Item, IsCopyBack})
                  : std::nullopt;
}

} // namespace ompxray
