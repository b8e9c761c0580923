#include "model/DeviceTables.h"

#include <cassert>
#include <cstring>

namespace ompxray {
namespace {

/// Spares remembered verdicts when a program updates a struct's scalars.
bool mayHoldPointers(const Transfer &Copy) {
  constexpr std::uint64_t WorthScanning = 4096;
  if (Copy.Target.Size > WorthScanning || !Copy.Source)
    return true;
  for (std::uint64_t Offset = 0; Offset + sizeof(Address) <= Copy.Target.Size;
       Offset += 4) {
    Address Word = 0;
    std::memcpy(&Word, pointerTo(Copy.Source + Offset), sizeof Word);
    if (couldBeAddress(Word))
      return true;
  }
  return false;
}

bool isAliveIn(const Allocation &Mapping, AddressRange Host) {
  return Mapping.hostRange().overlaps(Host) && !Mapping.HostDied &&
         Mapping.isReferenced();
}

} // namespace

void DeviceTables::addDevice(int Number, std::string Name, Device Properties) {
  if (Number >= deviceCount() && !isNativeDevice(Number))
    Devices.resize(Number + 1);
  stateOf(Number).Name = std::move(Name);
  stateOf(Number).Properties = Properties;
}

int DeviceTables::numberOf(Vendor Api, int Ordinal) const {
  for (int Number = 0; Number < deviceCount(); ++Number)
    if (const Device &Known = Devices[Number].Properties;
        Known.Api == Api && Known.Ordinal == Ordinal)
      return Number;
  return nativeDeviceNumber(Api, Ordinal);
}

void DeviceTables::clearDevice(int Number) {
  std::erase_if(ByTarget, [Number](const Allocation *Entry) {
    return Entry->Device == Number;
  });
  std::erase_if(ByShiftedBase, [Number](const auto &Entry) {
    return Entry.second->Device == Number;
  });
  std::erase_if(Blocks, [Number](const auto &Entry) {
    return Entry.second.Device == Number;
  });
  std::erase_if(Locals, [Number](const auto &Local) {
    return Local.first->Device == Number;
  });
  for (const Allocation &Entry : table(Number).entries())
    DanglingCount -= Entry.isDangling();
  std::erase_if(Associations, [Number](const auto &Entry) {
    return Entry.second->Device == Number;
  });
  table(Number).clear();
  Devices[Number].UpdatedGlobals.clear();
  ++Epoch;
  ReleasedMappings = {};
  ReleasedBlocks = {};
}

Allocation &DeviceTables::add(const Allocation &New) {
  assert(!New.isBlock() || !New.Host);
  ++Additions;
  Allocation *Added = nullptr;
  if (New.isBlock()) {
    Added = &Blocks.insert_or_assign(New.Target, New).first->second;
  } else {
    MappingTable &Table = table(New.Device);
    // Only associations may overlap an entry that is still in use.
    while (const Allocation *Old = Table.lookup(New.hostRange()).Entry) {
      if (New.From == Origin::Association && Old->Host != New.Host)
        break;
      remove(*Old, nullptr, 0);
    }
    Added = &Table.insert(New);
  }
  if (New.From == Origin::Association)
    Associations.emplace(New.Target, Added);
  else if (const auto [Old, IsNew] = ByTarget.insert(Added); !IsNew)
    ByTarget.insert(ByTarget.erase(Old), Added);
  if (New.HostBase != New.Host)
    ByShiftedBase[New.translate(New.HostBase)] = Added;
  return *Added;
}

bool DeviceTables::addUnlessPresent(const Allocation &New) {
  if (!hasDevice(New.Device))
    return false;
  MappingTable &Table = table(New.Device);
  if (New.From == Origin::Association
          ? Table.entries().contains(New.Host)
          : Table.lookup(New.hostRange()).Entry != nullptr)
    return false;
  add(New);
  return true;
}

void DeviceTables::release(Address Begin, const Site *At,
                           std::uint64_t Identity) {
  if (const Allocation *Live = findAllocatedAt(Begin);
      Live && !Live->isPermanent())
    remove(*Live, At, Identity);
}

void DeviceTables::disassociate(int Number, Address Host, const Site *At) {
  if (const Allocation *Entry = table(Number).find({Host, 1}))
    remove(*Entry, At, 0);
}

void DeviceTables::remove(const Allocation &Live, const Site *At,
                          std::uint64_t Identity) {
  const ReleasedAllocation Released{Live, At, Identity};
  const Allocation &Was = Released.Was;
  assert(DanglingCount >= Was.isDangling());
  DanglingCount -= Was.isDangling();
  for (auto [Next, End] = Associations.equal_range(Was.Target); Next != End;)
    Next = Next->second == &Live ? Associations.erase(Next) : std::next(Next);
  std::erase_if(Locals,
                [&Live](const auto &Local) { return Local.first == &Live; });
  Epoch += Was.Watched != Watch::Nothing;
  if (Was.From == Origin::DeclareTarget)
    std::erase(Devices[Was.Device].UpdatedGlobals, &Live);
  if (const auto Found = ByTarget.find(&Live);
      Found != ByTarget.end() && *Found == &Live)
    ByTarget.erase(Found);
  if (const auto Found = ByShiftedBase.find(Was.translate(Was.HostBase));
      Found != ByShiftedBase.end() && Found->second == &Live)
    ByShiftedBase.erase(Found);
  if (Was.isBlock()) {
    ReleasedBlocks.add(Was.targetRange(), Released);
    Blocks.erase(Was.Target);
    return;
  }
  // Ending an association frees no device memory.
  ReleasedMappings.add(Was.From == Origin::Association ? AddressRange{}
                                                       : Was.targetRange(),
                       Released);
  table(Was.Device).erase(Was.Host);
}

// A directive's copy into a block belongs to the association with that block.
void DeviceTables::noteCopy(MappingEventKind What, AddressRange Target,
                            Address Host, Allocation *Holder, const Site *At) {
  if (!At)
    return;
  if (Holder &&
      (At->Kind == Operation::ApiCall ||
       (!Holder->isBlock() && Holder->translate(Host) == Target.Begin)))
    return Holder->Past.add(What, At);
  if (Associations.empty())
    return;
  for (DeviceState &Device : Devices)
    if (Allocation *Paired = Device.Table.find({Host, 1});
        Paired && Paired->translate(Host) == Target.Begin)
      Paired->Past.add(What, At);
}

void DeviceTables::sent(const CopyBack &Copy, const Site *At) {
  noteCopy(MappingEventKind::CopiedOut, Copy.Target, Copy.Destination,
           findHolder(Copy.Target.Begin), At);
}

void DeviceTables::received(const Transfer &Copy, const Site *At) {
  const AddressRange Target = Copy.Target;
  Allocation *Into = findHolder(Target.Begin);
  noteCopy(MappingEventKind::CopiedIn, Target, Copy.Source, Into, At);
  if (!Into)
    return;
  Epoch += Into->Watched == Watch::Contents && mayHoldPointers(Copy);
  AddressRange &Hull = Into->Received;
  if (!Hull.Size && Into->From == Origin::DeclareTarget) {
    Devices[Into->Device].UpdatedGlobals.push_back(Into);
    Hull = Into->targetRange(); // The image has initialized the rest.
  }
  if (!Hull.Size || Target.contains(Hull)) {
    Hull = Target;
    Into->HasGaps = false;
    return;
  }
  Into->HasGaps |= Target.Begin > Hull.end() || Target.end() < Hull.Begin;
  const Address Begin = std::min(Hull.Begin, Target.Begin);
  Hull = {Begin, std::max(Hull.end(), Target.end()) - Begin};
}

std::vector<Allocation> DeviceTables::updatedGlobals(int Number) const {
  std::vector<Allocation> Globals;
  for (const Allocation *Global : Devices[Number].UpdatedGlobals)
    if (Global->Watched == Watch::Contents)
      Globals.push_back(*Global);
  return Globals;
}

Allocation *DeviceTables::findTarget(Address Target) {
  if (const auto Base = ByShiftedBase.find(Target); Base != ByShiftedBase.end())
    return Base->second;
  return findHolder(Target);
}

std::optional<int> DeviceTables::gpuHolding(Address Target) {
  if (const Allocation *Live = findHolder(Target))
    return device(Live->Device).IsCpu || Live->From == Origin::OtherBlock
               ? std::nullopt
               : std::optional<int>(Live->Device);
  const NativeAllocation *Native = Natives.find(Target);
  const int Number = Native && Native->Kind == MemoryKind::Device
                         ? numberOf(Native->Api, Native->Ordinal)
                         : -1;
  return hasDevice(Number) ? std::optional(Number) : std::nullopt;
}

Allocation *DeviceTables::findHolder(Address Target) {
  const auto Above = ByTarget.upper_bound(Target);
  if (Above == ByTarget.begin())
    return nullptr;
  Allocation *Lower = *std::prev(Above);
  return Target <= Lower->targetRange().end() ? Lower : nullptr;
}

bool DeviceTables::holdsAnyOf(AddressRange Target) {
  const auto Above = ByTarget.upper_bound(Target.end() - 1);
  return Above != ByTarget.begin() &&
         (*std::prev(Above))->targetRange().end() > Target.Begin;
}

const Allocation *DeviceTables::findShiftedFrom(int Number,
                                                Address Target) const {
  // A tile's first index is a multiple of its length.
  constexpr std::uint64_t MaxTiles = 64;
  constexpr int MaxPassed = 64;
  auto Next = ByTarget.upper_bound(Target);
  for (int Passed = 0; Next != ByTarget.end() && Passed < MaxPassed;
       ++Next, ++Passed)
    if (const Allocation &Above = **Next;
        Above.Device == Number && (Above.isBlock() || Above.HasEscaped) &&
        Above.Target - Target <= MaxTiles * Above.Size)
      return &Above;
  return nullptr;
}

const Allocation *DeviceTables::findOnOtherDevice(int Number, Address Host) {
  for (int Other = 0; Other < deviceCount(); ++Other)
    if (Other != Number)
      if (const Allocation *Entry = table(Other).find({Host, 0}))
        return Entry;
  return nullptr;
}

const ReleasedAllocation *
DeviceTables::findReleasedTarget(Address Target) const {
  const ReleasedAllocation *Block = ReleasedBlocks.find(Target);
  return Block ? Block : ReleasedMappings.find(Target);
}

const ReleasedAllocation *DeviceTables::findReleasedHost(int Number,
                                                         Address Host) const {
  return ReleasedMappings.findIf([=](const ReleasedAllocation &Released) {
    return Released.Was.Device == Number &&
           Released.Was.hostRange().contains(Host);
  });
}

std::vector<DeviceSnapshot> DeviceTables::snapshot(int NumberOrAll) const {
  std::vector<DeviceSnapshot> Snapshots;
  for (int Number = 0; Number < deviceCount(); ++Number) {
    if (NumberOrAll != AllDevices && NumberOrAll != Number)
      continue;
    DeviceSnapshot &Copy = Snapshots.emplace_back();
    Copy.Number = Number;
    Copy.Name = Devices[Number].Name;
    const auto &Entries = Devices[Number].Table.entries();
    Copy.Mappings.assign(Entries.begin(), Entries.end());
    for (const auto &[Target, Block] : Blocks)
      if (Block.Device == Number)
        Copy.Blocks.push_back(Block);
  }
  return Snapshots;
}

void DeviceTables::markDead(Allocation &Mapping, const Site *At) {
  DanglingCount += !Mapping.isDangling();
  Mapping.HostDied = true;
  Mapping.Past.add(MappingEventKind::HostFreed, At);
}

void DeviceTables::revive(Allocation &Mapping) {
  Mapping.HostDied = false;
  DanglingCount -= !Mapping.isDangling();
}

bool DeviceTables::mapsLiveData(AddressRange Host) {
  for (DeviceState &Device : Devices)
    for (const Allocation &Mapping : Device.Table.around(Host))
      if (isAliveIn(Mapping, Host))
        return true;
  return false;
}

std::vector<Allocation> DeviceTables::hostDied(AddressRange Host,
                                               const Site *At) {
  std::vector<Allocation> Marked;
  for (DeviceState &Device : Devices)
    for (Allocation &Mapping : Device.Table.around(Host))
      if (isAliveIn(Mapping, Host)) {
        markDead(Mapping, At);
        Marked.push_back(Mapping);
      }
  return Marked;
}

std::vector<Allocation> DeviceTables::blockDied(const Allocation &Block) {
  std::vector<Allocation> Marked;
  for (auto Next = Associations.lower_bound(Block.Target);
       Next != Associations.end() && Block.targetRange().contains(Next->first);
       ++Next) {
    Allocation &Paired = *Next->second;
    DanglingCount += !Paired.isDangling();
    Paired.BlockDied = true;
    Marked.push_back(Paired);
  }
  return Marked;
}

void DeviceTables::tieToFrame(int Number, Address Host,
                              const StackFrame &Frame) {
  // Every construct looks at all of these.
  constexpr std::size_t MaxLocals = 256;
  Allocation *Mapping = table(Number).find({Host, 1});
  const auto IsTied = [Mapping](const auto &Local) {
    return Local.first == Mapping;
  };
  if (Mapping && Mapping->isProgramsOwn() && !Mapping->HostDied &&
      Locals.size() < MaxLocals && std::ranges::none_of(Locals, IsTied))
    Locals.emplace_back(Mapping, Frame);
}

bool DeviceTables::anyReturned(AddressRange Stack, Address StackPointer) const {
  return std::ranges::any_of(Locals, [=](const auto &Local) {
    return Local.second.hasReturned(Stack, StackPointer);
  });
}

std::vector<DeviceTables::LocalMapping>
DeviceTables::returned(AddressRange Stack, Address StackPointer) const {
  std::vector<LocalMapping> Found;
  for (const auto &[Mapping, Frame] : Locals)
    if (Frame.hasReturned(Stack, StackPointer))
      Found.emplace_back(*Mapping, Frame);
  return Found;
}

std::vector<DeviceTables::LocalMapping>
DeviceTables::takeReturned(AddressRange Stack, Address StackPointer) {
  std::vector<LocalMapping> Found = returned(Stack, StackPointer);
  for (const auto &[Copy, Frame] : Found) {
    const auto Local =
        std::ranges::find(Locals, Copy.Target,
                          [](const auto &Tied) { return Tied.first->Target; });
    assert(Local != Locals.end());
    markDead(*Local->first, nullptr);
    Locals.erase(Local);
  }
  return Found;
}

void DeviceTables::threadEnded(AddressRange Stack) {
  for (auto &[Mapping, Frame] : Locals)
    if (Stack.contains(Frame.Range.Begin))
      Frame.Range = {};
}

} // namespace ompxray
