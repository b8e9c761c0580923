#include "checks/access/host/PrivateResults.h"

#include "checks/access/Contents.h"
#include "model/HostHeap.h"
#include "model/HostTraps.h"
#include "support/LoadedObjects.h"

namespace ompxray::access {
namespace {

bool hasEnded(const LostPrivateWrite &Lost) {
  return Lost.Frame && Lost.Frame->hasReturned({}, 0);
}

void trapOriginal(Checker &Checks, LostPrivateWrite Lost, AddressRange Part) {
  Lost.Bytes = Part;
  Checks.PrivateResults.assign(
      Part, std::make_shared<LostPrivateWrite>(std::move(Lost)));
  traps::untrapReads(Part);
  forgetUnset(Part);
  Contents Host(Part);
  forEachLine(Part, [&Host](Address Line, ByteMask Bytes) {
    if (Host.at(Line))
      traps::trapReads(Line, Bytes, Host.at(Line));
  });
}

void markOnDevices(Checker &Checks, AddressRange Host) {
  Checks.atHost(Host, [&](DeviceChecker &Device, TrackedSection &Section) {
    markPrivateResults(Checks, Section);
    Device.HasVerdictsToForget = true;
  });
}

/// The first original that a read of these host bytes would find unchanged.
std::optional<LostPrivateWrite> unchangedIn(Checker &Checks,
                                            AddressRange Bytes) {
  std::optional<LostPrivateWrite> Found;
  const CheckerLock Lock;
  for (const auto &Entry : Checks.PrivateResults.overlapping(Bytes))
    if (const Address First =
            traps::firstReadTrapIn(Entry.Range.intersection(Bytes));
        First && !Found && !hasEnded(*Entry.Value) &&
        traps::isUnchanged(lineOf(First)))
      Found = *Entry.Value;
  return Found;
}

void reportOnce(Checker &Checks, const LostPrivateWrite &Lost) {
  {
    const CheckerLock Lock;
    Checks.PrivateResults.cut(Lost.Bytes);
  }
  Checks.Ctx.report({FindingKind::LostPrivateWrite, Severity::Warning, Lost});
}

} // namespace

void notePrivateResult(Checker &Checks, LostPrivateWrite Lost) {
  Lost.DeviceNumber = Checks.LastLaunchedOn;
  if (Lost.KernelRead)
    return Checks.Ctx.report(
        {FindingKind::LostPrivateWrite, Severity::Warning, Lost});
  const Address Begin = Lost.Bytes.Begin;
  Lost.Frame = watchFrameAround(Begin);
  // Only an original whose end we will see is followed.
  if (!Lost.Frame && !TheHostHeap.watchObjectAround(Begin) &&
      !findLoadedSegment(Begin))
    return;
  const CheckerLock Lock;
  Checks.applyHostWrites();
  // Under a default clause, a scalar may be followed as firstprivate already.
  bool IsFollowed = Checks.PrivateWrites.contains(Begin) &&
                    traps::firstReadTrapIn(Lost.Bytes);
  Checks.atHost(Lost.Bytes, [&](DeviceChecker &, TrackedSection &Section) {
    IsFollowed |= Section.LostWrite.has_value();
  });
  if (IsFollowed)
    return;
  Checks.forgetPrivateWrites(Lost.Bytes);
  Checks.LostResults.cut(Lost.Bytes);
  trapOriginal(Checks, Lost, Lost.Bytes);
  markOnDevices(Checks, Lost.Bytes);
}

AddressRange reportPrivateResult(Checker &Checks, const HostLoad &Load) {
  std::optional<LostPrivateWrite> Found = unchangedIn(Checks, Load.Bytes);
  if (!Found)
    return {};
  Found->Code = Load.Code;
  reportOnce(Checks, *Found);
  return Found->Bytes;
}

void reportPrivateInputs(Checker &Checks, const Launch &L) {
  for (const Argument &Item : L.Arguments) {
    auto Found = Item.PassedAs == Route::PrivateCopy
                     ? unchangedIn(Checks, {Item.Value, Item.Size})
                     : std::nullopt;
    if (!Found)
      continue;
    const Place Reader = Checks.Ctx.Program.locate(*L.Where);
    // A kernel that runs again means to start from the original each time.
    if (Reader.Line == Checks.Ctx.Program.locate(*Found->Launched).Line)
      continue;
    Found->KernelRead = Reader;
    reportOnce(Checks, *Found);
    traps::untrapReads(Found->Bytes);
  }
}

void markPrivateResults(Checker &Checks, TrackedSection &Section) {
  // A stale byte would not show which of two reasons it has.
  const bool HasOtherStaleBytes =
      !(Section.LostEarlier && Section.LostEarlier->Private) &&
      !Section.staleRunsIn(Section.range()).empty();
  if (Section.hasEscaped() || HasOtherStaleBytes)
    return;
  for (const auto &Entry : Checks.PrivateResults.overlapping(Section.range()))
    if (!hasEnded(*Entry.Value) &&
        Section.markLost(Section.range().intersection(Entry.Range),
                         TrackedSection::Results::Included))
      Section.LostEarlier =
          std::make_shared<HostRead>(HostRead{.Private = Entry.Value});
}

PrivateResultsInCopy::PrivateResultsInCopy(TrackedSection &Section,
                                           AddressRange Part,
                                           Address Destination)
    : Section(Section),
      Lost(Section.LostEarlier ? Section.LostEarlier->Private : nullptr) {
  if (Lost && !Section.LacksHost && !Section.hasEscaped() &&
      Destination == Part.Begin)
    Unchanged = Section.staleRunsIn(Part);
}

void PrivateResultsInCopy::restore(Checker &Checks) const {
  for (const AddressRange Run : Unchanged)
    trapOriginal(Checks, *Lost, Run);
  if (!Unchanged.empty())
    markPrivateResults(Checks, Section);
}

void blamePrivateResults(Checker &Checks, DeviceChecker &Device,
                         std::span<LoggedAccess> Records) {
  for (LoggedAccess &Logged : Records) {
    const layout::LogEntry &Entry = Logged.Entry;
    const TrackedSection *Section = Device.atTarget(Entry.At);
    if (Entry.What == layout::Problem::Stale && Logged.LostEarlier) {
      Logged.Private = Logged.LostEarlier->Private;
    } else if (Entry.What == layout::Problem::Uninitialized && Section &&
               !Section->LacksHost) {
      const AddressRange Host = Section->fromTarget({Entry.At, 1});
      if (const auto *Found = Checks.PrivateResults.firstIn(Host);
          Found && traps::firstReadTrapIn(Host) && !hasEnded(*Found->Value))
        Logged.Private = Found->Value;
    }
  }
}

void forgetPrivateResults(Checker &Checks, AddressRange Host) {
  for (const auto &Entry : Checks.PrivateResults.overlapping(Host))
    traps::untrapReads(Entry.Range.intersection(Host));
  Checks.PrivateResults.cut(Host);
}

} // namespace ompxray::access
