// Passes events to the access checks. They do nothing in a program without
// rebuilt code.
#include "access/HostReads.h"
#include "access/LaunchAccessState.h"
#include "access/PrivateResults.h"
#include "access/Uploads.h"
#include "events/Subscriber.h"
#include "model/HostTraps.h"
#include "support/ThreadLocal.h"

namespace ompxray {
namespace {

using namespace access;

class AccessCheck final : public Subscriber {
public:
  explicit AccessCheck(CheckContext &Ctx) : Subscriber(Ctx) {
    Ctx.TakeDeviceUse = [this](int DeviceNumber, AddressRange Target) {
      std::optional<DeviceUse> Use;
      withSection(DeviceNumber, Target.Begin,
                  [&](DeviceChecker &Device, TrackedSection &Section) {
                    if (Section.Uses && !Section.HasEscaped &&
                        !Device.RanUncheckedKernel)
                      Use = Section.Uses->take(Target);
                  });
      return Use;
    };
  }

  void onBinaryRegister(const BinaryRegister &Event) override {
    if (Event.KernelsAccessBytes)
      KernelsAccessBytes = true;
  }

  void onRebuiltImageLoad(const RebuiltImageLoad &Event) override {
    withDevice(Event.DeviceNumber, [&](DeviceChecker &Device) {
      Device.channel().addImage(Event.TablePointer);
    });
  }

  void onDeviceFinalize(const DeviceFinalize &Event) override {
    if (!isOn())
      return;
    const CheckerLock Lock;
    Checks.forgetDevice(Event.DeviceNumber);
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    withDevice(Event.C.L.DeviceNumber, [](DeviceChecker &) {});
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    if (Event.C.HasDevice && Event.C.L.Where->Kind == Operation::Enter)
      withDevice(Event.C.L.DeviceNumber,
                 [](DeviceChecker &Device) { Device.poisonNewSections(); });
  }

  /// Nothing has written the new memory yet, unless it is a global.
  void onAllocate(const Allocate &Event) override {
    const Allocation &Record = Event.New;
    if (!Record.holdsData())
      return;
    withDevice(Record.Device, [&](DeviceChecker &Device) {
      // The host uses pinned and managed blocks directly.
      const bool WantsShadow =
          keepsState() && Record.From != Origin::OtherBlock;
      TrackedSection &New = Device.add(Record, WantsShadow,
                                       Ctx.Chosen.Waste && !Record.isBlock() &&
                                           Record.Size > layout::LineSize);
      if (WantsShadow && !New.shadow().Begin)
        Ctx.noteSkippedCheck({SkipReason::NoMemoryForSection,
                              Record.Name ? Record.Name->Name : ""});
      if (Record.From == Origin::Block)
        Device.guardFromHost(New);
      if (New.LacksHost)
        return;
      // A global may have been written at any time since the program started.
      if (Record.From == Origin::DeclareTarget)
        Checks.Writes.add(New.range(), 0);
      else
        traps::trapWrites(New.range());
      // The rest stay, for the copy that may follow.
      traps::untrapChangedReads(New.range());
    });
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    const Transfer &Copy = Event.Copy;
    withSection(Event.DeviceNumber, Copy.Target.Begin,
                [&](DeviceChecker &Device, TrackedSection &Into) {
                  const AddressRange Part = Into.fromTarget(Copy.Target);
                  Checks.Escaped.erase(Part);
                  Into.forgetSkippedUpdates(Part, true);
                  // A directive copies from elsewhere than the host data only
                  // to attach.
                  const bool ByDirective =
                      Event.At && Event.At->Kind != Operation::ApiCall;
                  Checks.forgetPrivateWrites(Part);
                  const UnsetUpload Unset =
                      Event.FromDevice
                          ? unsetToCopy(Checks, *Event.FromDevice, Part.Begin,
                                        Event.At)
                          : unsetToUpload({Copy.Source, Part.Size}, Part.Begin);
                  if (Copy.Source == Part.Begin)
                    forgetUnset(Part);
                  Device.change(Into, [&] {
                    if (ByDirective && Copy.Source == Part.Begin)
                      uploadMapped(Checks, Device, Into, Part, *Event.At);
                    else
                      Into.received(Part);
                    Into.receivedUnset(Unset);
                  });
                  Device.watchKeptLines(Into);
                  if (Into.LostEarlier || Unset.Origin)
                    Device.HasVerdictsToForget = true;
                  if (ByDirective && Copy.Source != Part.Begin)
                    Into.attached(Part.Begin);
                });
  }

  /// The host's writes are compared while it still has its own values.
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    if (!Event.StartsQueue || !keepsState())
      return;
    const CheckerLock Lock;
    Checks.applyHostWrites();
    if (DeviceChecker *Device = Checks.existing(Event.Copy.DeviceNumber))
      Device->confirmStoredUnset();
  }

  void onPrivateScalar(const PrivateScalar &Event) override {
    LaunchAccessState::announce(Event);
  }

  void onArgumentsReady(const ArgumentsReady &Event) override {
    const Launch &L = Event.C.L;
    for (const Argument &Item : L.Arguments)
      if (Item.PassedAs == Route::PrivateCopy && Item.Size && mayHaveUnset())
        checkUnsetHandedOver(Ctx, {Item.Value, Item.Size},
                             std::min(Item.Size, WordSize), HandOver::Sent,
                             L.Where->ReturnAddress);
    if (isOpenMpKernel(Event.C.L))
      Event.C.Found.ChecksAccesses =
          stateOf(Event.C).prepare(Checks, Event.C.L);
  }
  void onLaunchBegin(const LaunchBegin &Event) override {
    if (isOpenMpKernel(Event.C.L))
      stateOf(Event.C).start(Checks, Event);
  }
  void onWait(const Wait &Event) override {
    if (isOn())
      stateOf(Event.C).finish(Checks, Event);
  }

  void onRelease(const Release &Event) override {
    const auto Record =
        isOn() ? Ctx.copyOf(&DeviceTables::findAllocatedAt, Event.Begin)
               : std::nullopt;
    if (!Record)
      return;
    withSection(Record->Device, Record->Target,
                [&](DeviceChecker &Device, TrackedSection &Gone) {
                  const AddressRange Host =
                      Gone.LacksHost ? AddressRange{} : Gone.range();
                  const bool LosesResults = Gone.keepTrapsOnLostBytes();
                  if (LosesResults || (Gone.OverwrittenAt && Host.Size)) {
                    HostRead Read{.Mapping = Gone.record(),
                                  .Cause = Gone.KernelWriter,
                                  .ReleasedAt = Event.At,
                                  .OverwrittenAt = LosesResults
                                                       ? nullptr
                                                       : Gone.OverwrittenAt,
                                  .State = Gone.state()};
                    Read.State.HostIsNewer |= Gone.hasUncomparedWrites();
                    Checks.LostResults.add(Host, oldValuesIn(Host, Gone, Read));
                  }
                  Device.remove(Gone);
                  traps::untrapWrites(Host);
                  Checks.atHost(linesOf(Host), [Host](DeviceChecker &,
                                                      TrackedSection &Other) {
                    traps::trapWrites(Other.range().intersection(Host));
                  });
                });
  }

  void onDevicePointerEscape(const DevicePointerEscape &Event) override {
    withSection(Event.DeviceNumber, Event.Target,
                [](DeviceChecker &Device, TrackedSection &Section) {
                  Device.change(Section, [&] { Section.HasEscaped = true; });
                  Device.watchStoredUnset(Section, Section.range());
                  // The host reads a descriptor's device copy on flang's
                  // behalf.
                  if (Section.record().From != Origin::Descriptor)
                    Device.guardFromHost(Section);
                });
  }

  void onHostFree(const HostFree &Event) override {
    const AddressRange Freed = Event.Freed;
    if (!keepsState() || !CheckerLock::isAvailable())
      return;
    forgetUnset(Freed);
    const CheckerLock Lock;
    bool MayHaveTraps = Checks.forgetPrivateWrites(Freed);
    MayHaveTraps |= Checks.LostResults.erase(Freed);
    MayHaveTraps |= Checks.PrivateResults.erase(Freed);
    Checks.atHost(Freed, [&](DeviceChecker &, TrackedSection &Dangling) {
      Dangling.LacksHost = MayHaveTraps = true;
      traps::untrapWrites(Dangling.range());
    });
    if (MayHaveTraps)
      traps::untrapReads(Freed);
  }

  void onHostLoad(const HostLoad &Event) override {
    if (Event.IsAwaited)
      checkForDeviceMemory(
          Checks,
          {Event.Bytes.Begin, std::min(Event.ElementSize, Event.Bytes.Size)},
          false, Event.Code);
    if (!Event.IsTrapped)
      return;
    const AddressRange Reported = reportPrivateResult(Checks, Event);
    checkHostLoad(Checks, Event);
    traps::untrapReads(Reported);
  }
  void onHostStore(const HostStore &Event) override {
    Checks.Writes.add(Event.Bytes, Event.Code);
    if (traps::readTrapsIn({Event.Bytes.Begin, 1}).IsAwaited &&
        CheckerLock::isAvailable())
      checkForDeviceMemory(Checks, Event.Bytes, true, Event.Code);
  }
  void onHostPointerEscape(const HostPointerEscape &Event) override {
    hostPointerEscaped(Checks, Event.Begin);
  }

  void onExit(const Exit &) override { reportUnusedResults(Ctx); }

  /// Reports what the dying kernel had logged.
  void onCrash(const Crash &Event) override {
    Construct &C = Event.Blamed;
    const layout::Log *Log =
        C.KernelStarted ? Checks.logOf(C.L.DeviceNumber) : nullptr;
    if (!Log)
      return;
    if (Log->HasStoppedKernel)
      Ctx.noteSkippedCheck({SkipReason::KernelStopped});
    std::vector<LogRecord> Records;
    for (const layout::Record &Entry : Log->Records)
      if (Entry.What != layout::Problem::None &&
          Entry.What != layout::Problem::Stale)
        Records.push_back({Entry});
    for (const Finding &Found :
         matchLogToPointers(Ctx, C, Records, Ending::Crashed).Findings) {
      Ctx.reportLate(Found);
      C.Found.CrashIsExplained |= Found.Kind != FindingKind::UninitializedRead;
    }
  }

  /// With an outdated table, kernels would skip accesses that are right.
  void stop() override {
    if (CurrentLevel.exchange(AccessLevel::Off) == AccessLevel::Off ||
        !CheckerLock::isAvailable())
      return;
    const CheckerLock Lock;
    Checks.switchKernelsOff();
  }

private:
  static bool isOpenMpKernel(const Launch &L) {
    return isOn() && L.isKernel() && !L.isNative();
  }

  static LaunchAccessState &stateOf(const Construct &C) {
    auto &ByDepth = ThreadLocal<std::deque<LaunchAccessState>>::get();
    while (ByDepth.size() <= C.Depth)
      ByDepth.emplace_back();
    return ByDepth[C.Depth];
  }

  /// Calls Apply(DeviceChecker &) under the lock, and opens the device if it is
  /// new.
  void withDevice(int Number, auto Apply) {
    declareModuleLimits(Ctx);
    if (!isOn())
      return;
    const CheckerLock Lock;
    if (DeviceChecker *Device = Checks.device(Number))
      Apply(*Device);
  }

  /// Calls Apply(DeviceChecker &, TrackedSection &) under the lock, if there is
  /// one.
  void withSection(int DeviceNumber, Address Target, auto Apply) {
    if (!isOn())
      return;
    const CheckerLock Lock;
    DeviceChecker *Device = Checks.existing(DeviceNumber);
    if (TrackedSection *Section = Device ? Device->atTarget(Target) : nullptr)
      Apply(*Device, *Section);
  }

  Checker Checks{Ctx};
};

} // namespace

std::unique_ptr<Subscriber> makeAccessCheck(CheckContext &Ctx) {
  return makeSubscriber<AccessCheck>(Ctx);
}

} // namespace ompxray
