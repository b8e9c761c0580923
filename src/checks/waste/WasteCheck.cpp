// Measures and hashes each copy, and tells the ledger.
#include "checks/waste/WasteCheck.h"

#include "checks/access/Modules.h"
#include "checks/waste/Digest.h"
#include "checks/waste/Findings.h"
#include "checks/waste/Ledger.h"
#include "support/Clock.h"
#include "support/LoadedObjects.h"
#include "support/SafeRead.h"
#include "symbols/CallStack.h"

#include <cstring>

namespace ompxray {
namespace {

using namespace waste;

/// What a thread has begun, and the runtime has yet to finish.
struct OpenWork {
  /// Copying->At is null if the copy only counts for the totals.
  std::optional<Copy> Copying;
  std::optional<Digest> Hashing;
  std::optional<Lifetime> Releasing;
  double AllocationSeconds = 0;
  /// Copies back that may not have arrived, and whether a kernel's time is in
  /// theirs.
  std::vector<std::pair<Copy, bool>> Queued;
};

class WasteCheck final : public Subscriber {
public:
  WasteCheck(CheckContext &Ctx, AccessCheck &Accesses, SharedRecorder &Record)
      : Subscriber(Ctx), Accesses(Accesses), Record(Record) {}

  void onDeviceInit(const DeviceInit &) override {
    if (IsRecording && !HasDevice.exchange(true))
      Ctx.beginRecord();
  }

  void onAllocate(const Allocate &Event) override {
    const Allocation &New = Event.New;
    const double Seconds = std::exchange(open().AllocationSeconds, 0);
    if (New.Size < SmallestSize || New.From == Origin::Association ||
        New.From == Origin::OtherBlock)
      return;
    const std::size_t Index =
        Record->lock()->indexOf(New.hostRange(), New.Name);
    TheLedger.lock()->allocated(New, Index, Seconds);
    noteCallers({New.CreatedAt, New.Name});
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    const OwnTime Timer(*this);
    const auto [Target, Source] = Event.Copy;
    const Copy &Next = open().Copying.emplace(describeCopy(
        {Event.At, nullptr, Event.DeviceNumber, Target, Source, true}));
    if (!Next.At)
      return notePointerCopy(Next);
    takeUses(Next);
    Digest &Hash = open().Hashing.emplace(Next.hostRange());
    lookAtDevice(Next, [&Hash] { return Hash.value(); });
  }

  void onAttach(const Attach &Event) override {
    const OwnTime Timer(*this);
    const auto [Target, Source] = Event.Copy;
    const Copy &Next = open().Copying.emplace(
        Copy{nullptr, nullptr, Event.Holder.Device, Target, Source, true});
    // An attached pointer is the same each time, but a descriptor's bounds
    // change.
    if (Copy Changed = Next; Target.Size != sizeof(Address)) {
      Changed.Host = Event.slot();
      TheLedger.lock()->Known.forget(Changed);
    }
    notePointerCopy(Next);
  }

  void onCopyFromDevice(const CopyFromDevice &Event) override {
    const OwnTime Timer(*this);
    const auto [Target, Destination, DeviceNumber] = Event.Copy;
    const Copy &Next = open().Copying.emplace(
        describeCopy({Event.At, nullptr, DeviceNumber, Target, Destination}));
    if (Next.At)
      lookAtHost(Next);
  }

  void onDataOperationTime(const DataOperationTime &Event) override {
    const OwnTime Timer(*this);
    OpenWork &Work = open();
    if (auto Ended = std::exchange(Work.Releasing, std::nullopt)) {
      update([&](Ledger &All) { All.judge(std::move(*Ended), Event.Seconds); });
    } else if (auto Made = std::exchange(Work.Copying, std::nullopt)) {
      Made->Start = Event.Start;
      Made->Seconds = Event.Seconds;
      if (Made->ToDevice)
        finishUpload(*Made);
      else
        Work.Queued.emplace_back(*Made, Event.IncludesKernel);
    } else {
      Work.AllocationSeconds = Event.Seconds;
    }
  }

  void onLaunchBegin(const LaunchBegin &Event) override {
    const Launch &L = Event.C.L;
    const auto All = TheLedger.lock();
    ++All->Launches;
    for (const Argument &Item : L.Arguments)
      if (Lifetime *Life = Item.Used && Item.Target
                               ? All->lifetimeAt(L.DeviceNumber, Item.Target)
                               : nullptr)
        Life->IsArgument = true;
  }

  /// Only now have a GPU's copies back arrived.
  void onWait(const Wait &Event) override {
    const OwnTime Timer(*this);
    // A nowait kernel may have run behind copies that other threads made since.
    if (Event.EndsKernel)
      ++TheLedger.lock()->Launches;
    // The record tells what each launch has done, and not only their sum.
    if (IsRecording && Event.EndsKernel)
      for (const Argument &Item : Event.C.L.Arguments)
        if (const auto Holder =
                Item.Used && Item.Target
                    ? Ctx.copyOf(&DeviceTables::findTarget, Item.Target)
                    : std::nullopt;
            Holder && Holder->Size >= SmallestSize)
          takeUses({.DeviceNumber = Holder->Device,
                    .Target = Holder->targetRange()});
    for (auto [Made, IncludesKernel] : std::exchange(open().Queued, {})) {
      if (IncludesKernel)
        Made.Seconds = std::min(Made.Seconds, secondsToFetch(Made));
      finishFetch(Made);
    }
  }

  void onRelease(const Release &Event) override {
    const OwnTime Timer(*this);
    if (const Allocation &Gone = Event.Gone; Gone.Size >= SmallestSize)
      open().Releasing =
          release({.DeviceNumber = Gone.Device, .Target = Gone.targetRange()});
  }

  void onDevicePointerEscape(const DevicePointerEscape &Event) override {
    const auto All = TheLedger.lock();
    if (Lifetime *Life = All->lifetimeAt(Event.DeviceNumber, Event.Target))
      Life->HasEscaped = true;
  }

  void onHostLoad(const HostLoad &Event) override {
    if (Event.IsAwaited)
      TheLedger.lock()->Unread.take(Event.Bytes);
  }
  void onHostPointerShown(const HostPointerShown &Event) override {
    TheLedger.lock()->Unread.take({Event.Begin, 1});
  }
  void onHostFree(const HostFree &Event) override {
    update([&Event](Ledger &All) { All.hostFreed(Event.Freed); });
  }

  void onExit(const Exit &) override {
    std::vector<WastedWork> Sums;
    TransferTotals Totals;
    const AccessRecord Recorded = Record->lock()->Result;
    update([&](Ledger &All) {
      All.hostFreed({0, ~Address{0}});
      Sums = All.Sums.all(Recorded);
      Totals = All.Totals;
    });
    Totals.RunSeconds = steadySeconds() - Started - OwnSeconds;
    Ctx.noteTransferTotals(Totals);
    if (IsRecording && HasDevice)
      Ctx.finishRecord(Recorded);
    for (const Finding &Found : findingsFrom(Ctx, std::move(Sums)))
      Ctx.reportLate(Found);
  }

  void onDeviceFinalize(const DeviceFinalize &Event) override {
    const std::vector<Copy> Left = TheLedger.lock()->liveOn(Event.DeviceNumber);
    for (const Copy &Whole : Left)
      if (auto Ended = release(Whole))
        update([&](Ledger &All) { All.judge(std::move(*Ended), 0); });
  }

  void stop() override {
    if (!HoldsOwnLock)
      TheLedger.lock()->Unread.takeAll();
  }

private:
  /// Keeps the check's own work out of the run's time.
  class OwnTime {
  public:
    explicit OwnTime(WasteCheck &Check) : Check(Check) {}
    ~OwnTime() { Check.OwnSeconds += steadySeconds() - Begin; }

  private:
    WasteCheck &Check;
    double Begin = steadySeconds();
  };

  static OpenWork &open() { return ThreadLocal<OpenWork>::get(); }

  /// Calls Change(Ledger &) under the lock, and marks what it finds wasted.
  void update(auto Change) {
    std::vector<WastedCopy> Wasted;
    {
      const auto All = TheLedger.lock();
      if (!UnreadFetches::seesReads())
        All->Unread.takeAll();
      Change(*All);
      Wasted = All->Sums.takeCopies();
    }
    for (const WastedCopy &Next : Wasted)
      Ctx.markWastedCopy(Next);
  }

  Device deviceOf(const Copy &Next) {
    return Ctx.Tables.lock()->device(Next.DeviceNumber);
  }

  void noteCallers(const Copy &Made) {
    if (!Made.At)
      return;
    std::vector<Address> Stack = callersOf(Made.At->ReturnAddress);
    TheLedger.lock()->Sums.countCallers(Made, std::move(Stack));
  }

  /// Fills in what its allocation knows, or clears At if it is not to be
  /// judged.
  Copy describeCopy(Copy Next) {
    {
      const auto All = TheLedger.lock();
      const Lifetime *Life =
          All->lifetimeAt(Next.DeviceNumber, Next.Target.Begin);
      if (!Life || !Life->Whole.Target.contains(Next.Target)) {
        Next.At = nullptr;
        return Next;
      }
      const Copy &Whole = Life->Whole;
      Next.Name = Whole.Name;
      Next.IsBlock = Whole.IsBlock;
      Next.Lifetime = Whole.Lifetime;
      Next.Recorded = Whole.Recorded;
      const Address OwnHost =
          Whole.Host + (Next.Target.Begin - Whole.Target.Begin);
      if (Next.Target.Size < SmallestSize || !Next.Host || !Next.At ||
          (!Next.IsBlock && Next.Host != OwnHost)) {
        Copy Changed = Next;
        Changed.Host = OwnHost;
        All->Known.forget(Changed);
        All->Unread.take(Next.hostRange());
        Next.At = nullptr;
        return Next;
      }
      All->Sums.count(Next);
    }
    noteCallers(Next);
    return Next;
  }

  /// Kernels can reach the data whose device address a small copy starts with.
  void notePointerCopy(const Copy &Next) {
    if (!Next.Host || Next.Target.Size < sizeof(Address))
      return;
    Address Pointer = 0;
    std::memcpy(&Pointer, pointerTo(Next.Host), sizeof Pointer);
    const auto Pointee = couldBeAddress(Pointer)
                             ? Ctx.copyOf(&DeviceTables::findTarget, Pointer)
                             : std::nullopt;
    const auto All = TheLedger.lock();
    if (Lifetime *Life = Pointee
                             ? All->lifetimeAt(Pointee->Device, Pointee->Target)
                             : nullptr)
      Life->IsReachable = true;
  }

  /// Before Part is replaced or released. Each open upload is asked about
  /// alone.
  void takeUses(const Copy &Part) {
    std::vector<AddressRange> Ranges;
    if (const auto All = TheLedger.lock();
        const Lifetime *Life =
            All->lifetimeAt(Part.DeviceNumber, Part.Target.Begin))
      for (const Upload &Open : Life->Uploads)
        if (Open.Made.Target.overlaps(Part.Target) &&
            Open.Made.Target != Part.Target)
          Ranges.push_back(Open.Made.Target);
    Ranges.push_back(Part.Target);
    for (const AddressRange Range : Ranges) {
      std::optional<DeviceUse> Use;
      Accesses.attempt(
          [&] { Use = Accesses.takeDeviceUse(Part.DeviceNumber, Range); });
      std::size_t Index = Recorder::None;
      if (const auto All = TheLedger.lock();
          Lifetime *Life = All->lifetimeAt(Part.DeviceNumber, Range.Begin)) {
        All->noteUse(*Life, Range, Use);
        Index = Life->Whole.Recorded;
      }
      if (Use)
        Record->lock()->noteUse(Index, *Use);
    }
  }

  /// Finds out, when that is due, whether kernels have changed the range since
  /// its last copy. That matters only if it then had the bytes that Sent()
  /// gives.
  void lookAtDevice(const Copy &Part, auto Sent) {
    const Device On = deviceOf(Part);
    std::optional<std::uint64_t> Before;
    if (const auto All = TheLedger.lock();
        Contents *Known = All->Known.find(Part))
      if (Known->Last.Lifetime == Part.Lifetime &&
          (Known->Launches != All->Launches || Part.IsBlock ||
           All->lifetimeAt(Part.DeviceNumber, Part.Target.Begin)->HasEscaped) &&
          (Known->Kernels.isDue(On.IsCpu) || !Known->Kernels.Changes))
        Before = Known->Hash;
    if (!Before || Sent() != Before)
      return;
    const bool Changes = digestOnDevice(On, Part.Target) != Before;
    if (const auto All = TheLedger.lock();
        Contents *Known = All->Known.find(Part))
      Known->Kernels.Changes = Changes;
  }

  /// Finds out whether the host has changed Part, once a copy back has brought
  /// what it had before.
  void lookAtHost(const Copy &Part) {
    const bool IsCheap = deviceOf(Part).IsCpu;
    std::optional<std::uint64_t> Before;
    if (const auto All = TheLedger.lock();
        Contents *Known = All->Known.find(Part))
      if (IsCheap || (Known->HostGotSame && Known->Host.isDue(false)))
        Before = Known->Hash;
    // The destination may be the very mistake that the runtime is about to
    // fault on.
    if (!Before || !isReadable(Part.Host) ||
        !isReadable(Part.hostRange().end() - 1))
      return;
    const bool Changes = Digest(Part.hostRange()).value() != Before;
    if (const auto All = TheLedger.lock();
        Contents *Known = All->Known.find(Part))
      Known->Host.Changes = Changes;
  }

  void finishUpload(const Copy &Made) {
    const std::uint64_t Hash = Made.At ? open().Hashing->value() : 0;
    open().Hashing.reset();
    update([&](Ledger &All) {
      All.Totals.ToDevice += Made.cost();
      if (Made.At)
        All.uploaded(Made, Hash);
    });
  }

  void finishFetch(const Copy &Made) {
    const std::uint64_t Hash = Made.At ? Digest(Made.hostRange()).value() : 0;
    const auto Code = Made.At && access::hasRebuiltCode()
                          ? findLoadedSegment(Made.At->ReturnAddress)
                          : std::nullopt;
    const bool IsRebuilt = Code && access::isRebuiltObject(Code->Bias);
    update([&](Ledger &All) {
      All.Totals.FromDevice += Made.cost();
      if (Made.At)
        All.fetched(Made, Hash, IsRebuilt);
    });
  }

  /// For a copy that also waited for a kernel. A copy of about its size is
  /// timed once, alone.
  double secondsToFetch(const Copy &Made) {
    constexpr std::uint64_t MaxTimed = 32 << 20;
    const std::uint64_t Size =
        std::min(std::bit_floor(Made.Target.Size | 1), MaxTimed);
    double Seconds = (*FetchSeconds.lock())[{Made.DeviceNumber, Size}];
    if (DeviceBackend *Backend =
            Seconds == 0 ? deviceOf(Made).Backend : nullptr) {
      std::vector<std::byte> Scratch(Size);
      // The first time also sets the driver's buffers up.
      for (int Round = 0; Round < 2; ++Round) {
        const double Begin = steadySeconds();
        Seconds = Backend->read(Made.Target.Begin, Scratch)
                      ? steadySeconds() - Begin
                      : 0;
      }
      (*FetchSeconds.lock())[{Made.DeviceNumber, Size}] = Seconds;
    }
    return Seconds > 0 ? Seconds * Made.Target.Size / Size : Made.Seconds;
  }

  std::optional<Lifetime> release(const Copy &Whole) {
    takeUses(Whole);
    std::vector<Upload> Open;
    if (const auto All = TheLedger.lock();
        const Lifetime *Life =
            All->lifetimeAt(Whole.DeviceNumber, Whole.Target.Begin))
      Open = Life->Uploads;
    for (const Upload &Sent : Open)
      if (Sent.IsRepeat)
        lookAtDevice(Sent.Made, [&Sent] { return Sent.Hash; });
    return TheLedger.lock()->release(Whole.DeviceNumber, Whole.Target.Begin);
  }

  AccessCheck &Accesses;
  const SharedRecorder Record;
  const bool IsRecording = !Ctx.Chosen.Record.empty();
  std::atomic<bool> HasDevice = false;
  Guarded<Ledger> TheLedger;
  /// By device and size.
  Guarded<std::map<std::pair<int, std::uint64_t>, double>> FetchSeconds;
  /// The runtime starts us before main.
  const double Started = steadySeconds();
  std::atomic<double> OwnSeconds = 0;
};

} // namespace

std::unique_ptr<Subscriber> makeWasteCheck(CheckContext &Ctx,
                                           AccessCheck &Accesses,
                                           SharedRecorder Record) {
  return makeSubscriber<WasteCheck>(Ctx, Accesses, Record);
}

} // namespace ompxray
