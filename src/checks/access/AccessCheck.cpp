#include "checks/access/AccessCheck.h"

#include "checks/access/LaunchAccessState.h"
#include "checks/access/host/HostReads.h"
#include "checks/access/host/MovedResults.h"
#include "checks/access/host/PrivateResults.h"
#include "checks/access/host/Uploads.h"
#include "model/HostTraps.h"
#include "model/SuspectLines.h"
#include "support/ThreadLocal.h"

namespace ompxray {
namespace {

using namespace access;

class AccessSubscriber final : public AccessCheck {
public:
  using AccessCheck::AccessCheck;

  std::optional<DeviceUse> takeDeviceUse(int DeviceNumber,
                                         AddressRange Target) override {
    std::optional<DeviceUse> Use;
    withSection(DeviceNumber, Target.Begin,
                [&](DeviceChecker &Device, TrackedSection &Section) {
                  if (Section.Uses && !Section.hasEscaped() &&
                      !Device.RanUncheckedKernel)
                    Use = Section.Uses->take(Target);
                });
    return Use;
  }

  void onBinaryRegister(const BinaryRegister &Event) override {
    if (Event.KernelsAccessBytes)
      KernelsAccessBytes = true;
    LargestFrameOfOpenStack = Event.LargestFrameOfOpenStack;
  }

  void onRebuiltImageLoad(const RebuiltImageLoad &Event) override {
    withDevice(Event.DeviceNumber, [&](DeviceChecker &Device) {
      Device.channel().addImage(Event.TablePointer);
      Device.growStacks(LargestFrameOfOpenStack);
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
    const Allocation &Alloc = Event.New;
    if (!Alloc.holdsData())
      return;
    withDevice(Alloc.Device, [&](DeviceChecker &Device) {
      if (Alloc.Size >= traps::ConfirmedAtOnce)
        Checks.Released.makeRoomIn(Device.pool());
      // The host uses pinned, managed and unified memory directly.
      const bool WantsShadow = keepsState() &&
                               Alloc.From != Origin::OtherBlock &&
                               !Device.channel().SharesHostMemory;
      TrackedSection &New = Device.add(Alloc, WantsShadow,
                                       Ctx.Chosen.Waste && !Alloc.isBlock() &&
                                           Alloc.Size > layout::LineSize);
      if (WantsShadow && !New.shadow().Begin)
        Ctx.noteSkippedCheck({SkipReason::NoMemoryForSection,
                              Alloc.Name ? Alloc.Name->Name : ""});
      if (Alloc.From == Origin::Block)
        Device.guardFromHost(New);
      if (New.LacksHost)
        return;
      // A global may have been written at any time since the program started.
      if (Alloc.From == Origin::DeclareTarget)
        Checks.Writes.add(New.range(), 0);
      else
        traps::trapWrites(New.range());
      // The rest stay, for the copy that may follow.
      traps::untrapChangedReads(New.range());
    });
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    withSection(Event.DeviceNumber, Event.Copy.Target.Begin,
                [&](DeviceChecker &Device, TrackedSection &Into) {
                  receive(Device, Into, Event);
                });
  }

  void onAttach(const Attach &Event) override {
    withSection(Event.Holder.Device, Event.Copy.Target.Begin,
                [&](DeviceChecker &Device, TrackedSection &Into) {
                  receive(Device, Into,
                          {Event.Holder.Device, Event.Copy, &Event.At});
                  Into.attached(Event.slot());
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

  bool prepareKernel(const Construct &C) override {
    const Launch &L = C.L;
    for (const Argument &Item : L.Arguments)
      if (Item.PassedAs == Route::PrivateCopy && Item.Size && mayHaveUnset())
        checkUnsetHandedOver(Ctx, {Item.Value, Item.Size},
                             std::min(Item.Size, WordSize), HandOver::Sent,
                             L.Where->ReturnAddress);
    return isOpenMpKernel(L) && stateOf(C).prepare(Checks, L);
  }
  void startKernel(const LaunchBegin &Event,
                   std::span<const BadPointer> BadPointers,
                   Address Trace) override {
    if (isOpenMpKernel(Event.C.L))
      stateOf(Event.C).start(Checks, Event,
                             sectionsFor(Ctx, Event.C.L, BadPointers, Trace));
  }
  std::optional<std::vector<BadPointer>>
  finishWork(const Wait &Event,
             std::span<const BadPointer> BadPointers) override {
    return isOn() ? stateOf(Event.C).finish(Checks, Event, BadPointers)
                  : std::nullopt;
  }

  void onRelease(const Release &Event) override {
    withSection(
        Event.Gone.Device, Event.Gone.Target,
        [&](DeviceChecker &Device, TrackedSection &Gone) {
          const AddressRange Host =
              Gone.LacksHost ? AddressRange{} : Gone.range();
          const bool LosesResults =
              Checks.Released.keepLostBytes(Gone, Device.pool());
          if (LosesResults || (Gone.OverwrittenAt && Host.Size)) {
            HostRead Read{.Mapping = Gone.allocation(),
                          .Cause = Gone.KernelWriter,
                          .ReleasedAt = Event.At,
                          .OverwrittenAt =
                              LosesResults ? nullptr : Gone.OverwrittenAt,
                          .State = Gone.state()};
            Read.State.HostIsNewer |= Gone.hasUncomparedWrites();
            Checks.LostResults.assign(Host, oldValuesIn(Host, Gone, Read));
          }
          Device.remove(Gone);
          traps::untrapWrites(Host);
          Checks.atHost(linesOf(Host),
                        [Host](DeviceChecker &, TrackedSection &Other) {
                          traps::trapWrites(Other.range().intersection(Host));
                        });
        });
  }

  void onDevicePointerEscape(const DevicePointerEscape &Event) override {
    withSection(Event.DeviceNumber, Event.Target,
                [](DeviceChecker &Device, TrackedSection &Section) {
                  Section.noteEscape();
                  Device.watchStoredUnset(Section, Section.range());
                  // The host reads a descriptor's device copy on flang's
                  // behalf.
                  if (Section.allocation().From != Origin::Descriptor)
                    Device.guardFromHost(Section);
                });
  }

  void onHostFree(const HostFree &Event) override {
    const AddressRange Freed = Event.Freed;
    if (!keepsState() || !CheckerLock::isAvailable())
      return;
    forgetUnset(Freed);
    const CheckerLock Lock;
    Checks.Released.forget(Freed);
    bool MayHaveTraps = Checks.forgetPrivateWrites(Freed);
    MayHaveTraps |= Checks.LostResults.cut(Freed);
    MayHaveTraps |= Checks.PrivateResults.cut(Freed);
    Checks.atHost(Freed, [&](DeviceChecker &, TrackedSection &Dangling) {
      Dangling.LacksHost = MayHaveTraps = true;
      traps::untrapWrites(Dangling.range());
    });
    if (MayHaveTraps)
      traps::untrapReads(Freed);
  }

  void onHostMoveBegin(const HostMoveBegin &Event) override {
    if (keepsState() && CheckerLock::isAvailable())
      keepLostResultsForMove(Checks, Event.Kept);
  }
  void onHostMoveEnd(const HostMoveEnd &Event) override {
    if (keepsState() && CheckerLock::isAvailable())
      finishMoveOfLostResults(Checks, Event.Into);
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
    if (traps::isAwaited(Event.Bytes.Begin) && CheckerLock::isAvailable())
      checkForDeviceMemory(Checks, Event.Bytes, true, Event.Code);
  }
  void onHostPointerEscape(const HostPointerEscape &Event) override {
    hostPointerEscaped(Checks, Event.Begin);
  }

  void onExit(const Exit &) override { reportUnusedResults(Ctx); }

  bool reportLog(const Construct &C,
                 std::span<const BadPointer> BadPointers) override {
    const layout::Log *Log =
        C.KernelStarted ? Checks.logOf(C.L.DeviceNumber) : nullptr;
    if (!Log)
      return false;
    if (Log->HasStoppedKernel)
      Ctx.noteSkippedCheck({SkipReason::KernelStopped});
    std::vector<LoggedAccess> Records;
    for (const layout::LogEntry &Entry : Log->Records)
      if (Entry.What != layout::Problem::None &&
          Entry.What != layout::Problem::Stale)
        Records.push_back({Entry});
    bool Explains = false;
    for (const Finding &Found :
         matchLogToPointers(Ctx, C.L, BadPointers, Records, Ending::Crashed)
             .Findings) {
      Ctx.reportLate(Found);
      Explains |= Found.Kind != FindingKind::UninitializedRead;
    }
    return Explains;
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
  void receive(DeviceChecker &Device, TrackedSection &Into,
               const CopyToDevice &Event) {
    const AddressRange Part = Into.fromTarget(Event.Copy.Target);
    const bool IsOwnHost = Event.Copy.Source == Part.Begin;
    Checks.Escaped.cut(Part);
    Into.forgetSkippedUpdates(Part, true);
    Checks.forgetPrivateWrites(Part);
    const UnsetUpload Unset =
        Event.FromDevice
            ? unsetToCopy(Checks, *Event.FromDevice, Part.Begin, Event.At)
            : unsetToUpload({Event.Copy.Source, Part.Size}, Part.Begin);
    if (IsOwnHost)
      forgetUnset(Part);
    if (IsOwnHost && Event.At && Event.At->Kind != Operation::ApiCall)
      uploadMapped(Checks, Device, Into, Part, *Event.At);
    else
      Into.received(Part);
    Into.receivedUnset(Unset);
    Device.watchKeptLines(Into);
    if (Into.LostEarlier || Unset.Origin)
      Device.HasVerdictsToForget = true;
  }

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
  std::atomic<std::uint32_t> LargestFrameOfOpenStack = 0;
};

} // namespace

std::unique_ptr<AccessCheck> makeAccessCheck(CheckContext &Ctx) {
  return makeSubscriber<AccessSubscriber>(Ctx);
}

} // namespace ompxray
