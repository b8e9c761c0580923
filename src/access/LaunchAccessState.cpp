#include "access/LaunchAccessState.h"

#include "access/AwaitedResults.h"
#include "access/HostWrites.h"
#include "checks/HostAccesses.h"
#include "runtime/FrontEnds.h"
#include "runtime/Inspection.h"
#include "runtime/State.h"
#include "support/Hash.h"
#include "support/SafeRead.h"

#include <cstring>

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
std::vector<layout::Section> ignoredOn(DeviceChecker &Device) {
  std::vector<layout::Section> Ranges;
  for (const AddressRange Given : state().Report.ignoredRanges().all()) {
    Ranges.push_back({Given.Begin, Given.end()});
    for (const TrackedSection *Section : Device.atHost(Given)) {
      const AddressRange Part = Section->range().intersection(Given);
      Ranges.push_back({Section->record().translate(Part.Begin),
                        Section->record().translate(Part.end())});
    }
  }
  return Ranges;
}

/// Adds what the sections know about stale reads.
std::vector<Logged> sift(DeviceChecker &Device,
                         std::span<const layout::Record> Records) {
  for (const layout::Record &Entry : Records)
    if (TrackedSection *Section = Device.atTarget(Entry.Section);
        Section && Entry.What == Problem::Escaped)
      Device.change(*Section, [Section] { Section->HasEscaped = true; });
  std::vector<Logged> Kept;
  for (const layout::Record &Entry : Records) {
    TrackedSection *Section = Device.atTarget(Entry.Section);
    if (Entry.What != Problem::Stale)
      Kept.push_back({Entry});
    else if (Section)
      Kept.push_back({Entry, {Section->HostWriter, Section->HasEscaped}});
    // What may be right should not keep kernels slow.
    if (Entry.What == Problem::Stale && Section && Section->HasEscaped)
      Section->forgetStaleness();
  }
  return Kept;
}

} // namespace

struct LaunchAccessState::Outcome {
  std::vector<Logged> Records;
  bool HasDropped = false;
  std::vector<std::pair<Allocation, PrivateWrite>> LostWrites;
  std::vector<std::pair<Allocation, AddressRange>> Arrivals;
};

bool LaunchAccessState::prepareKernel(const Launch &L) {
  Rebuilt = nullptr;
  if (!isOn())
    return false;
  const RebuiltKernel *Found = findRebuiltKernel(L.Where->Kernel);
  const CheckerLock Checks;
  DeviceChecker *Device = Checks->existing(L.DeviceNumber);
  if (!Device)
    return false;
  applyHostWrites(*Checks);
  Rebuilt = Found;
  if (!Rebuilt) {
    forgetVerdicts(*Device);
    state().Report.noteSkippedCheck(
        "accesses in some kernels",
        "their files were not compiled by ompxray-cc",
        state().Report.options().wasGiven("access") ? Gap::Unmet
                                                    : Gap::Expected);
  }
  return Rebuilt != nullptr;
}

// Other kernels get a table as well, since they may call rebuilt functions.
void LaunchAccessState::kernelStarting(Activity &Current, Address StackTop) {
  const Launch &L = Current.L;
  if (!isOn())
    return;
  LaunchSections Extra = sectionsFor(Current);
  const CheckerLock Checks;
  DeviceChecker *Device = Checks->existing(L.DeviceNumber);
  if (!Device)
    return;
  Extra.Ignored = ignoredOn(*Device);
  const std::string &Name = L.Where->Kernel;
  Kernel = {layout::kernelIdOf(Name.data(), Name.size()), std::move(Extra)};
  if (!Device->kernelStarting(*Kernel)) {
    Rebuilt = nullptr;
    forgetVerdicts(*Device);
    state().Report.noteSkippedCheck(
        "accesses in some launches",
        "the device had no memory left for the checks");
  }
  if (L.On.IsCpu)
    OnCpu.emplace(StackTop);
}

void LaunchAccessState::copyingBack(int DeviceNumber, AddressRange Target,
                                    Address Destination) {
  if (!keepsState())
    return;
  // While the host still has its own values.
  if (!Kernel && Copies.empty())
    applyHostWrites(*CheckerLock());
  Copies.push_back({{Target, Destination}, DeviceNumber});
}

void LaunchAccessState::finishCopy(Checker &Checks, const PendingCopy &Copy,
                                   const Site *At, Outcome &Into) {
  DeviceChecker *Device = Checks.existing(Copy.DeviceNumber);
  TrackedSection *Section =
      Device ? Device->atTarget(Copy.Target.Begin) : nullptr;
  if (!Section)
    return;
  if (auto Lost = std::exchange(Section->LostWrite, std::nullopt))
    Into.LostWrites.emplace_back(Section->record(), std::move(*Lost));
  const AddressRange Part = Section->fromTarget(Copy.Target);
  Into.Arrivals.emplace_back(Section->record(),
                             AddressRange{Copy.Destination, Part.Size});
  TrackedSection::Damage Done;
  Device->change(*Section,
                 [&] { Done = Section->sent(Part, Copy.Destination); });
  HostRead Read{.Mapping = Section->record(), .Cause = At};
  if (Done.Uninitialized.Size)
    Checks.UnsetCopies.add(Done.Uninitialized, {Done.Uninitialized, Read});
  // An update may well be meant to bring the old values back.
  if (Done.Overwritten.Size && At && At->Kind != Operation::Update) {
    Read.OverwrittenWriter = Section->HostWriter;
    Checks.LostResults.add(Done.Overwritten,
                           oldValuesIn(Done.Overwritten, *Section, Read));
  }
}

void LaunchAccessState::notePrivateWrites(DeviceChecker &Device,
                                          const Launch &L) const {
  for (const Argument &Item : L.Arguments) {
    if ((Item.PassedAs != Route::Scalar && Item.PassedAs != Route::Word) ||
        !Item.Implicit || !Item.Name)
      continue;
    if (!Rebuilt->HasHostVersion && !Device.named(Item.Name).empty())
      state().Report.noteSkippedCheck(
          "lost writes to firstprivate scalars",
          "with -fopenmp-offload-mandatory, clang shows "
          "ompxray no host version of a kernel",
          Gap::Expected);
    const auto Assigned = Rebuilt->Assignments.find(Item.Name->Name);
    if (Assigned == Rebuilt->Assignments.end())
      continue;
    for (TrackedSection *Mapped : Device.named(Item.Name)) {
      Mapped->LostWrite = {L.Where, Assigned->second};
      Device.HasVerdictsToForget = true;
    }
  }
}

void LaunchAccessState::settlePending(Activity &Current, Address Task) {
  const Launch &L = Current.L;
  Outcome Result;
  {
    const CheckerLock Checks;
    DeviceChecker *Device = Kernel ? Checks->existing(L.DeviceNumber) : nullptr;
    std::vector<std::pair<TrackedSection *, Address>> Touched;
    if (Device) {
      const auto Messages = Device->kernelEnded(*Kernel);
      Result = {sift(*Device, Messages.Records), Messages.HasDropped};
      for (const Address Chunk : Device->channel().takeTouched())
        if (TrackedSection *Section = Device->atTarget(Chunk)) {
          Touched.emplace_back(Section, Chunk);
          Section->LostWrite.reset();
          Section->KernelWriter = L.Where;
        }
    }
    for (const PendingCopy &Copy : std::exchange(Copies, {}))
      finishCopy(*Checks, Copy, L.Where, Result);
    for (const auto &[Section, Chunk] : Touched)
      Device->change(*Section, [&, Section = Section, Chunk = Chunk] {
        Section->kernelWrote(Section->fromTarget({Chunk, layout::ChunkSize}));
      });
    if (Device && Rebuilt && keepsState())
      notePrivateWrites(*Device, L);
  }

  State &Run = state();
  if (Result.HasDropped)
    Run.Report.noteSkippedCheck(
        "some bad accesses", "one kernel had more of them than its log holds",
        Gap::Expected);
  if (std::exchange(Kernel, std::nullopt)) {
    AccessResults Shown = matchLogToPointers(
        Run.Ctx, Current, Result.Records,
        Result.HasDropped || !Rebuilt ? Ending::Partial : Ending::Complete);
    reportAll(*L.Where, Shown.Findings);
    Current.BadPointers = std::move(Shown.BadPointers);
    if (std::exchange(Current.ChecksAccesses, false))
      reportSuspects(L, Current.BadPointers);
  }
  if (!L.Where)
    return;
  for (const auto &[Mapping, Write] : Result.LostWrites)
    Run.Report.report(
        hashOf(Write.Launched, Mapping.Name), {Mapping.hostRange()},
        [&] { return explainLostWrite(Run.Ctx, Mapping, Write, *L.Where); });
  for (const auto &[Mapping, Host] : Result.Arrivals)
    judgeEarlyReads(Task, Host, Mapping, *L.Where);
}

} // namespace ompxray::access

bool ompxray::reportLoggedAccesses(const Activity &Blamed) {
  using namespace access;
  const layout::Log *Log = logOf(Blamed.L.DeviceNumber);
  if (!Log)
    return false;
  std::vector<Logged> Records;
  for (const layout::Record &Entry : Log->Records)
    if (Entry.What != Problem::None && Entry.What != Problem::Stale)
      Records.push_back({Entry});
  bool IsExplained = false;
  State &Run = state();
  for (const LazyFinding &Next :
       matchLogToPointers(Run.Ctx, Blamed, Records, Ending::Crashed).Findings) {
    const Diagnostic Found = Next.Explain();
    Run.Report.reportLate(Found);
    IsExplained |= Found.Kind != FindingKind::UninitializedRead;
  }
  return IsExplained;
}
