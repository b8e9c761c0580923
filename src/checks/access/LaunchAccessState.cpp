#include "checks/access/LaunchAccessState.h"

#include "checks/access/device/UnsetOrigins.h"
#include "checks/access/host/PrivateResults.h"
#include "model/HostTraps.h"
#include "support/LoadedObjects.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"
#include "symbols/ThreadStacks.h"

namespace ompxray::access {
namespace {

using layout::Problem;

/// A kernel that was not rebuilt may write anything.
void forgetVerdicts(DeviceChecker &Device) {
  Device.RanUncheckedKernel = true;
  if (std::exchange(Device.HasVerdictsToForget, false))
    for (auto &[Target, Section] : Device.all()) {
      Section.forgetStaleness();
      Section.LostWrite.reset();
    }
}

/// In the device's addresses.
std::vector<layout::Section> ignoredOn(CheckContext &Ctx,
                                       DeviceChecker &Device) {
  std::vector<layout::Section> Ranges;
  for (const AddressRange Given : Ctx.Ignored.all()) {
    Ranges.push_back({Given.Begin, Given.end()});
    for (const TrackedSection *Section : Device.atHost(Given)) {
      const AddressRange Part = Section->range().intersection(Given);
      Ranges.push_back({Section->allocation().translate(Part.Begin),
                        Section->allocation().translate(Part.end())});
    }
  }
  return Ranges;
}

/// Adds what the sections know about stale and uninitialized reads.
std::vector<LoggedAccess>
withHistory(DeviceChecker &Device, std::span<const layout::LogEntry> Records) {
  for (const layout::LogEntry &Entry : Records)
    if (TrackedSection *Section = Device.atTarget(Entry.Section);
        Section && Entry.What == Problem::Escaped)
      Section->noteEscape();
  std::vector<LoggedAccess> Kept;
  for (const layout::LogEntry &Entry : Records) {
    TrackedSection *Section = Device.atTarget(Entry.Section);
    if (Section)
      Kept.push_back(
          {Entry,
           Entry.What == Problem::Stale || Entry.What == Problem::Uninitialized
               ? Section->state()
               : CopyState{},
           Section->hasEscaped(), Section->LostEarlier,
           originOfRead(Device, Entry)});
    else if (Entry.What != Problem::Stale)
      Kept.push_back({Entry});
    // What may be right should not keep kernels slow.
    if (Entry.What == Problem::Stale && Section && Section->hasEscaped())
      Section->forgetStaleness();
  }
  return Kept;
}

/// Only a scalar whose end we will see is trapped.
void trapScalar(Checker &Checks, const PrivateWrite &Write, AddressRange Host,
                int DeviceNumber) {
  const auto Frame = watchFrameAround(Host.Begin);
  if (Frame || TheHostHeap.watchObjectAround(Host.Begin) ||
      findLoadedSegment(Host.Begin))
    Checks.trapPrivateWrite({Write, Host, DeviceNumber, 0, Frame});
}

using AnnouncedScalars = std::vector<PrivateScalar>;

/// The runtime may have freed a buffer of its own by the time that we hear of
/// it.
bool isLive(Address Host) {
  return TheHostHeap.containing(Host) || thisThreadsStack().contains(Host) ||
         findLoadedSegment(Host);
}

/// Distance leads from the host's bytes to the section's.
void noteStoredArrivals(HostRead Read, const TrackedSection &Section,
                        const LineMasks &Stored, Address Distance) {
  LineMasks Run;
  for (const auto &[Line, Bytes] : Stored) {
    const auto Origin =
        Section.Stored.originOf(Line + std::bit_width(Bytes) - 1 + Distance);
    if (Origin != Read.Origin)
      noteUnsetArrival(Read, std::exchange(Run, {}));
    Read.Origin = Origin;
    Run.emplace_back(Line, Bytes);
  }
  noteUnsetArrival(Read, Run);
}

void finishCopy(Checker &Checks, const CopyBack &Copy, const Site *At) {
  DeviceChecker *Device = Checks.existing(Copy.DeviceNumber);
  TrackedSection *Section =
      Device ? Device->atTarget(Copy.Target.Begin) : nullptr;
  if (!Section)
    return;

  const AddressRange Part = Section->fromTarget(Copy.Target);
  const PrivateResultsInCopy Private(*Section, Part, Copy.Destination);
  forgetUnset({Copy.Destination, Part.Size});
  const TrackedSection::BadArrivals Done =
      Section->sent(Part, Copy.Destination, !Device->HasPassedOnUnset,
                    !At || At->Kind == Operation::Update);
  Private.restore(Checks);
  Section->forgetSkippedUpdates(Part, false);
  Device->noteCopyBack(*Section, Part, At);
  Checks.forgetPrivateWrites({Copy.Destination, Copy.Target.Size});
  if (auto Lost = std::exchange(Section->LostWrite, std::nullopt);
      Lost && !Section->LacksHost)
    trapScalar(Checks, *Lost, Section->range(), Copy.DeviceNumber);
  if (Done.Blank.empty() && Done.Stored.empty() && !Done.Overwritten.Size)
    return;
  HostRead Read{
      .Mapping = Section->allocation(), .Cause = At, .State = Section->state()};
  noteUnsetArrival(Read, Done.Blank);
  if (Copy.Destination == Part.Begin || isLive(Copy.Destination))
    noteStoredArrivals(Read, *Section, Done.Stored,
                       Part.Begin - Copy.Destination);
  if (Done.Overwritten.Size) {
    Read.OverwrittenWriter = Section->HostWriter;
    Checks.LostResults.assign(Done.Overwritten,
                              oldValuesIn(Done.Overwritten, *Section, Read));
  }
}

} // namespace

bool LaunchAccessState::prepare(Checker &Checks, const Launch &L) {
  const RebuiltKernel *Found = findRebuiltKernel(L.Where->Kernel);
  reportPrivateInputs(Checks, L);
  const CheckerLock Lock;
  DeviceChecker *Device = Checks.existing(L.DeviceNumber);
  Rebuilt = Device ? Found : nullptr;
  if (!Device)
    return false;
  Checks.applyHostWrites();
  Checks.LastLaunchedOn = L.DeviceNumber;
  if (Rebuilt && keepsState())
    Device->Overwrites.kernelStarting(L);
  if (!Rebuilt) {
    forgetVerdicts(*Device);
    Checks.Ctx.noteSkippedCheck(
        {.Reason = SkipReason::KernelNotRebuilt,
         .IsUnwanted = !Checks.Ctx.Chosen.wasGiven("access")});
  }
  return Rebuilt != nullptr;
}

// Other kernels get a table as well, since they may call rebuilt functions.
void LaunchAccessState::start(Checker &Checks, const LaunchBegin &Event,
                              LaunchSections Extra) {
  const Launch &L = Event.C.L;
  const CheckerLock Lock;
  DeviceChecker *Device = Checks.existing(L.DeviceNumber);
  if (!Device)
    return;
  Extra.Ignored = ignoredOn(Checks.Ctx, *Device);
  const std::string &Name = L.Where->Kernel;
  Kernel = {layout::kernelIdOf(Name.data(), Name.size()), std::move(Extra)};
  if (!Device->kernelStarting(*Kernel)) {
    Rebuilt = nullptr;
    forgetVerdicts(*Device);
    Checks.Ctx.noteSkippedCheck({SkipReason::NoMemoryForLaunch});
  }
  if (L.On.IsCpu)
    OnCpu.emplace(Event.StackTop);
}

void LaunchAccessState::announce(const PrivateScalar &Scalar) {
  AnnouncedScalars &Scalars = ThreadLocal<AnnouncedScalars>::get();
  // The scalars of a launch that ran on the host were never taken.
  std::erase_if(Scalars, [&Scalar](const PrivateScalar &Old) {
    return Old.Kernel != Scalar.Kernel || Old.Name == Scalar.Name;
  });
  Scalars.push_back(Scalar);
}

void LaunchAccessState::notePrivateWrites(Checker &Checks,
                                          DeviceChecker &Device,
                                          const Launch &L) const {
  CheckContext &Ctx = Checks.Ctx;
  const AnnouncedScalars Scalars =
      std::exchange(ThreadLocal<AnnouncedScalars>::get(), {});
  for (const Argument &Item : L.Arguments) {
    if ((Item.PassedAs != Route::Scalar && Item.PassedAs != Route::Word) ||
        !Item.Implicit || !Item.Name)
      continue;
    if (!Rebuilt->HasHostVersion && !Device.named(Item.Name).empty())
      Ctx.noteSkippedCheck({SkipReason::NoHostVersion});
    const auto Assigned = Rebuilt->Assignments.find(Item.Name->Name);
    if (Assigned == Rebuilt->Assignments.end())
      continue;
    const PrivateWrite Write{L.Where,
                             Assigned->second.Where,
                             Item.Name,
                             !L.IsSerial && Assigned->second.Operator !=
                                                layout::AlreadyReduced,
                             std::nullopt,
                             Assigned->second.Operator};
    for (const PrivateScalar &Scalar : Scalars)
      if (Scalar.Kernel == L.Where->Kernel && Scalar.Name == Item.Name->Name)
        trapScalar(Checks, Write, Scalar.Host, L.DeviceNumber);
    for (TrackedSection *Mapped : Device.named(Item.Name)) {
      Mapped->LostWrite = Write;
      Device.HasVerdictsToForget = true;
    }
  }
}

LaunchAccessState::Outcome LaunchAccessState::updateStates(Checker &Checks,
                                                           const Wait &Event) {
  const Launch &L = Event.C.L;
  Outcome Result;
  const CheckerLock Lock;
  DeviceChecker *Device = Kernel ? Checks.existing(L.DeviceNumber) : nullptr;
  std::vector<std::pair<TrackedSection *, AddressRange>> Touched;
  if (Device) {
    const auto Messages = Device->kernelEnded(*Kernel);
    noteUnsetOrigins(Checks.Ctx, *Device, Messages.Records, L.Where);
    if (Messages.HasLostUnset)
      Checks.Ctx.noteSkippedCheck({SkipReason::UnsetNotesFull});
    Device->HasPassedOnUnset |= Messages.HasDropped;
    Result = {withHistory(*Device, Messages.Records), Messages.HasDropped};
    blamePrivateResults(Checks, *Device, Result.Records);
    for (const Address Chunk : Device->channel().takeTouched())
      if (TrackedSection *Section = Device->atTarget(Chunk)) {
        // Neighbours are joined, to spare a GPU small reads.
        constexpr std::uint64_t LongestRun = 8 << 20;
        if (auto *Last = Touched.empty() ? nullptr : &Touched.back();
            Last && Last->first == Section && Last->second.end() == Chunk &&
            Last->second.Size < LongestRun) {
          Last->second.Size += layout::ChunkSize;
          continue;
        }
        Touched.emplace_back(Section, AddressRange{Chunk, layout::ChunkSize});
        if (Messages.HasDropped)
          Section->Stored.add(0, nullptr);
        Section->LostWrite.reset();
        Section->KernelWriter = L.Where;
        Section->OverwrittenAt = nullptr;
        Device->Overwrites.written(*Section);
        forgetPrivateResults(Checks, Section->range());
        for (LoggedAccess &Logged : Result.Records)
          Logged.State.KernelsWrite |=
              Logged.Entry.Section == Section->allocation().Target;
        if (Checks.forgetPrivateWrites(Section->range()))
          traps::untrapReads(Section->range());
      }
    if (keepsState())
      Device->Overwrites.kernelEnded(L, Event.Copies, Rebuilt != nullptr);
  }
  if (keepsState())
    for (const CopyBack &Copy : Event.Copies)
      finishCopy(Checks, Copy, L.Where);
  for (const auto &[Section, Run] : Touched) {
    const AddressRange Part = Section->fromTarget(Run);
    const bool IsBack =
        std::ranges::any_of(Event.Copies, [&](const CopyBack &Copy) {
          return Copy.Target.Begin ==
                     Section->allocation().translate(Copy.Destination) &&
                 AddressRange{Copy.Destination, Copy.Target.Size}.contains(
                     Part);
        });
    Device->watchStoredUnset(*Section, Part);
    if (!Section->LacksHost)
      Checks.Released.settle(Part);
    Section->kernelWrote(IsBack && !Section->LacksHost ? AddressRange{} : Part);
  }
  if (Device && Rebuilt && keepsState())
    notePrivateWrites(Checks, *Device, L);
  return Result;
}

std::optional<std::vector<BadPointer>>
LaunchAccessState::finish(Checker &Checks, const Wait &Event,
                          std::span<const BadPointer> BadPointers) {
  OnCpu.reset();
  CheckContext &Ctx = Checks.Ctx;
  const Outcome Result = updateStates(Checks, Event);
  if (Result.HasDropped)
    Ctx.noteSkippedCheck({SkipReason::LogFull});
  if (!std::exchange(Kernel, std::nullopt))
    return std::nullopt;
  const Launch &L = Event.C.L;
  AccessResults Matched = matchLogToPointers(
      Ctx, L, BadPointers, Result.Records,
      Result.HasDropped || !Rebuilt ? Ending::Partial : Ending::Complete);
  const std::size_t Callers =
      Matched.Findings.empty() ? 0 : hashOfCallers(*L.Where);
  for (Finding &Found : Matched.Findings) {
    Found.Callers = Callers;
    Ctx.report(Found);
  }
  return std::move(Matched.BadPointers);
}

} // namespace ompxray::access
