#include "checks/access/host/Uploads.h"

#include "checks/access/host/PrivateResults.h"
#include "model/HostTraps.h"
#include "model/Lines.h"
#include "model/SuspectLines.h"

namespace ompxray::access {
namespace {

using Kept = TrackedSection::KeptTraps;

/// Results of this very mapping are lost if the host or another kernel goes on
/// to read its old values.
void overwriteResults(DeviceChecker &Device, TrackedSection &Into,
                      AddressRange Part, const Site &At) {
  bool BringsChanges = false;
  inPieces(Part, [&](AddressRange Piece) {
    if (traps::firstReadTrapIn(Piece))
      Into.dismissEqualUnits(Piece);
    if (!traps::trapsAllWrites(Piece))
      Into.hostWrote(Piece, false);
    BringsChanges |= !Into.staleRunsIn(Piece).empty();
  });
  Into.received(Part, Kept::Unchanged);
  if (!traps::firstReadTrapIn(Part))
    return;
  Into.OverwrittenAt = &At;
  Device.Overwrites.overwritten(Into, BringsChanges);
}

/// A directive that maps its input anew each time means to discard what its
/// kernels did to it.
bool wasDiscardedByMistake(const StaleHostRange &Lost,
                           const TrackedSection &Into) {
  return Lost.IsTrusted && Lost.Read.ReleasedAt && !Lost.Read.OverwrittenAt &&
         Lost.Read.Mapping.CreatedAt != Into.allocation().CreatedAt &&
         !(Lost.Frame && Lost.Frame->hasReturned({}, 0));
}

} // namespace

UnsetUpload unsetToCopy(Checker &Checks, const CopyBack &Source,
                        Address Destination, const Site *At) {
  DeviceChecker *Device = Checks.existing(Source.DeviceNumber);
  TrackedSection *From =
      Device ? Device->atTarget(Source.Target.Begin) : nullptr;
  if (!From)
    return {};
  Device->confirmStoredUnset();
  UnsetUpload Found =
      From->unsetToCopy(From->fromTarget(Source.Target), Destination);
  if (!Found.Origin && !Found.Bytes.empty())
    Found.Origin = std::make_shared<UnsetOrigin>(
        UnsetOrigin{.Source = Checks.Ctx.currentFormOf(From->allocation()),
                    .By = At,
                    .State = From->state()});
  return Found;
}

void uploadMapped(Checker &Checks, DeviceChecker &Device, TrackedSection &Into,
                  AddressRange Part, const Site &At) {
  const bool MayLoseResults =
      Into.KernelWriter || Checks.PrivateResults.firstIn(Part) ||
      std::ranges::any_of(Checks.LostResults.overlapping(Part),
                          [&Into](const auto &Lost) {
                            return wasDiscardedByMistake(Lost.Value, Into);
                          });
  if (Into.LacksHost || !MayLoseResults || !traps::firstReadTrapIn(Part))
    return Into.received(Part);
  traps::confirm(Part);
  traps::untrapChangedReads(Part);
  const Address First = traps::firstReadTrapIn(Part);
  if (First && Checks.PrivateResults.find(First)) {
    Into.received(Part, Kept::Unchanged);
    return markPrivateResults(Checks, Into);
  }
  if (First && Into.KernelWriter && !Into.hasEscaped() &&
      Into.EscapedFrom == TrackedSection::NotEscaped) {
    return overwriteResults(Device, Into, Part, At);
  }
  const StaleHostRange *Lost =
      First && !Into.KernelWriter ? Checks.LostResults.find(First) : nullptr;
  if (!Lost || !wasDiscardedByMistake(*Lost, Into))
    return Into.received(Part);
  Into.received(Part, Kept::Unchanged);
  // Both sides have the old values now, so the host's traps stay as well.
  if (Into.inheritStaleness(Part.intersection(Lost->Host)))
    Into.LostEarlier = std::make_shared<HostRead>(Lost->Read);
  else
    traps::untrapReads(Part);
}

} // namespace ompxray::access
