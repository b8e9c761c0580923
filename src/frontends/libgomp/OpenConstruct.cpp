#include "frontends/libgomp/OpenConstruct.h"

#include "frontends/libgomp/Plugin.h"
#include "frontends/libomptarget/DataOperations.h"
#include "runtime/CrashHandler.h"
#include "support/Clock.h"
#include "support/SafeRead.h"

#include <csignal>

namespace ompxray::gomp {
namespace {

[[gnu::tls_model(
    "initial-exec")]] constinit thread_local OpenConstruct *Innermost = nullptr;

std::recursive_mutex &turnToMap() {
  static auto &Only = *new std::recursive_mutex;
  return Only;
}

bool hasMapping(const RawMapItem &Item) {
  return Item.usesTable() && Item.Section.Size && Item.parent() < 0;
}

} // namespace

OpenConstruct::OpenConstruct(Model Of, int DeviceNumber)
    : Of(Of), DeviceNumber(DeviceNumber), Outer(std::exchange(Innermost, this)),
      Turn(turnToMap()) {}

OpenConstruct::~OpenConstruct() {
  Innermost = Outer;
  for (const Address Block : Freed)
    freeOnDevice(DeviceNumber, Block);
}

OpenConstruct *OpenConstruct::current() { return Innermost; }

void OpenConstruct::open(const Site &Where, DecodedItems Given,
                         Address MapArrays, LaunchShape Shape) {
  if (!state().isTracking())
    return;
  installCrashHandler();
  Items = std::move(Given);
  Scope->open(Where, Items.All, MapArrays, Shape);
  Scope->deviceChosen(DeviceNumber);
  IsOpen = true;
}

void OpenConstruct::blockAllocated(AddressRange Block, double Seconds) {
  runGuarded([&] { NewBlocks.push_back(Block); });
  AllocationSeconds += Seconds;
}

std::optional<Allocation> OpenConstruct::entryAt(Address Host) const {
  const auto Tables = state().Tables.lock();
  const Allocation *Entry = Tables->table(DeviceNumber).find({Host, 1});
  return Entry ? std::optional(*Entry) : std::nullopt;
}

bool OpenConstruct::isInNewBlock(Address Target) const {
  return std::ranges::any_of(NewBlocks, [Target](AddressRange Block) {
    return Block.contains(Target);
  });
}

bool OpenConstruct::holdsMappedData(Address Target) const {
  const auto Tables = state().Tables.lock();
  const Allocation *Holder = Tables->findHolder(Target);
  return IsOpen && Holder && Holder->targetRange().contains(Target);
}

Address OpenConstruct::lastingSource(AddressRange Target, Address Source) {
  if (const auto Entry = entryAt(Source);
      Entry && Entry->translate(Source) == Target.Begin)
    Sent.push_back({Source, Target.Size});
  else if (Target.Size == sizeof(Address))
    return addressOf(
        &AttachedValues.emplace_back(*pointerTo<const Address>(Source)));
  return Source;
}

/// Data that libgomp had before we knew of it is never taken for blank.
void OpenConstruct::addMapping(const RawMapItem &Item, Address Target) {
  std::uint64_t NewBytes = 1;
  for (const AddressRange Block : NewBlocks)
    NewBytes += Block.Size;
  const auto Charge = [&](double Seconds, std::uint64_t Bytes) {
    if (state().Chosen.Waste)
      publish(DataOperationTime{steadySeconds(), Seconds * Bytes / NewBytes,
                                false});
  };
  Charge(AllocationSeconds, Item.Section.Size);
  Scope->allocated(Item.Section.Begin, {Target, Item.Section.Size});
  const Address Distance = Target - Item.Section.Begin;
  const auto Fill = [&](AddressRange Host) {
    publishTransfer({{Host.Begin + Distance, Host.Size}, Host.Begin},
                    DeviceNumber, std::nullopt);
    Charge(CopySeconds, Host.Size);
    publish(CopyEnd{DeviceNumber});
    Sent.push_back(Host);
  };
  if (!isInNewBlock(Target) || Item.hasAny(abi::To))
    Fill(Item.Section);
  else
    for (const RawMapItem &Other : Items.All)
      if (Other.usesTable() && Other.hasAny(abi::To) && Other.Section.Size &&
          Item.Section.contains(Other.Section) &&
          (Other.parent() == Item.Ordinal || Other.hasAny(abi::Always)))
        Fill(Other.Section);

  const Device &On = construct().L.On;
  for (const Address Slot : Items.AttachedSlots)
    if (Item.Section.contains(Slot)) {
      const auto Value =
          as_writable_bytes(std::span(&AttachedValues.emplace_back(), 1));
      if (On.IsCpu ? safeRead(Slot + Distance, Value)
                   : On.Backend && On.Backend->read(Slot + Distance, Value))
        publishTransfer(
            {{Slot + Distance, sizeof(Address)}, addressOf(Value.data())},
            DeviceNumber, std::nullopt);
    }
}

void OpenConstruct::findNewMappings() {
  if (std::exchange(HasMapped, true) || NewBlocks.empty())
    return;
  for (const RawMapItem &Item : Items.All) {
    if (!hasMapping(Item) ||
        state().Tables.lock()->table(DeviceNumber).lookup(Item.Section).Entry)
      continue;
    if (const Address Target =
            deviceAddressOf(Of, DeviceNumber, Item.Section.Begin))
      addMapping(Item, Target);
  }
}

void OpenConstruct::findReleases() {
  for (const RawMapItem &Item : Items.All | std::views::reverse) {
    const auto Entry = Item.usesTable() || Item.IsCompilersOwn
                           ? entryAt(Item.Section.Begin)
                           : std::nullopt;
    if (!Entry || Entry->isPermanent())
      continue;
    // The members of a struct can go one by one.
    const auto IsPresent = [&](Address Host) {
      return deviceAddressOf(Of, DeviceNumber, Host) == Entry->translate(Host);
    };
    if (!IsPresent(Entry->Host) && !IsPresent(Entry->hostRange().end() - 1))
      publishRelease(Entry->Target, DeviceNumber);
  }
}

void OpenConstruct::kernelStarting() {
  if (IsOpen)
    whileTracking([this] {
      findNewMappings();
      Scope->kernelStarting();
    });
  Innermost = nullptr;
  Turn.unlock();
}

void OpenConstruct::kernelEnded() {
  Turn.lock();
  Innermost = this;
  if (IsOpen)
    whileTracking([this] { Scope->kernelSubmitted(); });
}

std::vector<MapItem> OpenConstruct::copiedItems() const {
  std::vector<MapItem> Copied;
  for (MapItem Item : construct().Items) {
    Item.CopiesIn = std::ranges::any_of(
        Sent, [&](AddressRange Host) { return Host.overlaps(Item.Section); });
    Item.CopiesBack =
        std::ranges::any_of(construct().CopiesBack, [&](const CopyBack &Copy) {
          return Item.Section.contains(Copy.Destination);
        });
    if (!Item.IsCompilerAdded && (Item.CopiesIn || Item.CopiesBack))
      Copied.push_back(Item);
  }
  return Copied;
}

void OpenConstruct::abandon() {
  if (std::exchange(IsOpen, false))
    publish(
        Crash{construct(),
              {.Signal = SIGABRT, .KernelStarted = construct().KernelStarted}});
}

void OpenConstruct::close() {
  if (!std::exchange(IsOpen, false) || !state().isTracking())
    return;
  const Operation Kind = Scope->site()->Kind;
  if (Kind == Operation::Enter)
    findNewMappings();
  if (Kind == Operation::Exit || Kind == Operation::Launch) {
    Scope->waited();
    findReleases();
  }
  Scope->close();
}

} // namespace ompxray::gomp
