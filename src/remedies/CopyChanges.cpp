// The changes that bring a value to the side that reads it, or save a copy.
#include "remedies/Changes.h"
#include "remedies/RunFacts.h"

#include <algorithm>

namespace ompxray {
namespace {

/// The compiler would drop the direction of a new update too.
bool hasDroppedUpdate(const CopyState &State) {
  return std::ranges::any_of(State.Skipped, &SkippedUpdate::IsDropped);
}

remedy::SendToDevice sendTo(RemedyBuilder &Builder, const SectionAccess &Read,
                            bool IsUnset) {
  const Argument *Given = argumentFor(Read.L, Read.Section);
  return {Builder.copyOf(Read.Section, Read.L.Where, Read.State), IsUnset,
          false, Given ? Given->Name->Name : ""};
}

remedy::ReverseUpdate reverseUpdate(RemedyBuilder &Builder,
                                    const HostRead &Lost) {
  return {Builder.copyOf(Lost.Mapping, Lost.OverwrittenAt, Lost.State),
          Builder.directive(Lost.Cause)};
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
  return sendTo(Builder, Facts, true);
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleDeviceRead &Facts) {
  const HostRead *Lost = Facts.LostEarlier.get();
  if (hasDroppedUpdate(Facts.State))
    return std::nullopt;
  Builder.setStack(*Facts.L.Where);
  if (Lost && Lost->OverwrittenAt)
    return reverseUpdate(Builder, *Lost);
  if (Lost)
    return Lost->ReleasedAt ? ChangeIfAny(fetchResult(Builder, *Lost))
                            : std::nullopt;
  if (Builder.Ctx.copiesArgumentAt(Facts.State.HostWriter))
    return std::nullopt;
  return sendTo(Builder, Facts, false);
}

ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const UninitializedHostRead &Facts) {
  if (!Facts.Code)
    return std::nullopt;
  Builder.setHostStack(Facts.Code);
  if (Facts.Origin)
    return initializeOrigin(Builder, *Facts.Origin);
  const CopyState &State = Facts.State;
  const remedy::CopyOfMapping Copy =
      Builder.copyOf(Facts.Mapping, Facts.Cause, State);
  if (!State.HostWriter)
    return remedy::KeepHostValues{Copy};
  // If only the host has set the data, nothing should come back.
  return State.KernelsWrite ? ChangeIfAny(remedy::SendToDevice{Copy, true})
                            : ChangeIfAny(remedy::DropCopyBack{Copy});
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleHostRead &Facts) {
  if (Builder.Ctx.copiesArgumentAt(Facts.Code) ||
      hasDroppedUpdate(Facts.State) ||
      Builder.Ctx.copiesArgumentAt(Facts.State.HostWriter))
    return std::nullopt;
  Builder.setHostStack(Facts.Code);
  if (Facts.OverwrittenWriter) {
    CopyState State = Facts.State;
    State.HostWriter = *Facts.OverwrittenWriter;
    const remedy::CopyOfMapping Copy =
        Builder.copyOf(Facts.Mapping, Facts.Cause, State);
    return State.KernelsWrite ? ChangeIfAny(remedy::SendToDevice{Copy})
                              : ChangeIfAny(remedy::DropCopyBack{Copy, true});
  }
  const History Past = Builder.Ctx.currentFormOf(Facts.Mapping).Past;
  remedy::FetchResult Change = fetchResult(Builder, Facts);
  Change.HostReads = true;
  if (const PartialUpdate *Short = Facts.missedBy();
      Short && Short->Host.Begin == Facts.Mapping.Host)
    Change.ShortUpdate = Builder.directive(Short->At);
  Change.WasFetched = Past.last(MappingEventKind::CopiedOut) != nullptr;
  Change.WasSent = Past.last(MappingEventKind::CopiedIn) != nullptr;
  return Change;
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const EarlyHostRead &Facts) {
  Builder.setHostStack(Facts.Code);
  return remedy::WaitForTask{{Builder.directive(Facts.Cause)}};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const OverwrittenResult &Facts) {
  return reverseUpdate(Builder, Facts);
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const LostPrivateWrite &Facts) {
  if (Facts.Clause)
    return std::nullopt;
  return remedy::ReturnScalar{
      {Builder.directive(Facts.Launched), Facts.Name->Name},
      Builder.frames({Facts.Assigned}, *Facts.Launched)[0]};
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
    return remedy::MapAroundLoop{Item, Facts.Copies <= Facts.WastedCopies + 1 ||
                                           Facts.Reason == Reallocated};
  }
  if (Facts.Reason == Untouched)
    return remedy::DropItem{Item};
  return IsAlways ? ChangeIfAny(remedy::DropWastedCopy{Item, IsCopyBack})
                  : std::nullopt;
}

} // namespace ompxray
