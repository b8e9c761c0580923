#include "model/Memory.h"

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

} // namespace

void Memory::addDevice(int Number, std::string Name, Device Properties) {
  if (Number >= deviceCount() && !isNativeDevice(Number))
    Devices.resize(Number + 1);
  stateOf(Number).Name = std::move(Name);
  stateOf(Number).Properties = Properties;
}

int Memory::numberOf(Vendor Api, int Ordinal) const {
  for (int Number = 0; Number < deviceCount(); ++Number)
    if (const Device &Known = Devices[Number].Properties;
        Known.Api == Api && Known.Ordinal == Ordinal)
      return Number;
  return nativeDeviceNumber(Api, Ordinal);
}

void Memory::clearDevice(int Number) {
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
    Orphans -= Entry.HostDied;
  table(Number).clear();
  Devices[Number].UpdatedGlobals.clear();
  ++Epoch;
  ReleasedMappings = {};
  ReleasedBlocks = {};
}

Allocation &Memory::add(const Allocation &New) {
  ++Additions;
  SawAssociation |= New.From == Origin::Association;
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
  if (New.From != Origin::Association)
    if (const auto [Old, IsNew] = ByTarget.insert(Added); !IsNew)
      ByTarget.insert(ByTarget.erase(Old), Added);
  if (New.HostBase != New.Host)
    ByShiftedBase[New.translate(New.HostBase)] = Added;
  return *Added;
}

bool Memory::addUnlessPresent(const Allocation &New) {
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

void Memory::release(Address Begin, const Site *At, std::uint64_t Identity) {
  const auto Found = ByTarget.find(Begin);
  if (Found != ByTarget.end() && !(*Found)->isPermanent())
    remove(**Found, At, Identity);
}

void Memory::disassociate(int Number, Address Host, const Site *At) {
  if (const Allocation *Entry = table(Number).find({Host, 1}))
    remove(*Entry, At, 0);
}

void Memory::remove(const Allocation &Live, const Site *At,
                    std::uint64_t Identity) {
  const ReleasedAllocation Released{Live, At, Identity};
  const Allocation &Was = Released.Was;
  Orphans -= Was.HostDied;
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

// A directive's copy that does not match the host data is a pointer being set.
void Memory::noteCopy(Happening What, AddressRange Target, Address Host,
                      Allocation *Holder, const Site *At) {
  if (!At)
    return;
  if (Holder &&
      (At->Does == Operation::ApiCall ||
       (!Holder->isBlock() && Holder->translate(Host) == Target.Begin)))
    return Holder->Past.add(What, At);
  if (!SawAssociation)
    return;
  for (DeviceState &Device : Devices)
    if (Allocation *Paired = Device.Table.find({Host, 1});
        Paired && Paired->translate(Host) == Target.Begin)
      Paired->Past.add(What, At);
}

void Memory::sent(AddressRange Target, Address Destination, const Site *At) {
  noteCopy(Happening::CopiedOut, Target, Destination, findHolder(Target.Begin),
           At);
}

void Memory::received(const Transfer &Copy, const Site *At) {
  const AddressRange Target = Copy.Target;
  Allocation *Into = findHolder(Target.Begin);
  noteCopy(Happening::CopiedIn, Target, Copy.Source, Into, At);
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

std::vector<Allocation> Memory::updatedGlobals(int Number) const {
  std::vector<Allocation> Globals;
  for (const Allocation *Global : Devices[Number].UpdatedGlobals)
    if (Global->Watched == Watch::Contents)
      Globals.push_back(*Global);
  return Globals;
}

Allocation *Memory::findTarget(Address Target) {
  if (const auto Base = ByShiftedBase.find(Target); Base != ByShiftedBase.end())
    return Base->second;
  return findHolder(Target);
}

Allocation *Memory::findHolder(Address Target) {
  const auto Above = ByTarget.upper_bound(Target);
  if (Above == ByTarget.begin())
    return nullptr;
  Allocation *Lower = *std::prev(Above);
  return Target <= Lower->targetRange().end() ? Lower : nullptr;
}

const Allocation *Memory::findShiftedFrom(int Number, Address Target) const {
  // A tile's first index is a multiple of its length.
  constexpr std::uint64_t MaxTiles = 64;
  constexpr int MaxPassed = 64;
  auto Next = ByTarget.upper_bound(Target);
  for (int Passed = 0; Next != ByTarget.end() && Passed < MaxPassed;
       ++Next, ++Passed)
    if (const Allocation &Above = **Next;
        Above.Device == Number && (Above.isBlock() || Above.IsExposed) &&
        Above.Target - Target <= MaxTiles * Above.Size)
      return &Above;
  return nullptr;
}

const Allocation *Memory::findOnOtherDevice(int Number, Address Host) {
  for (int Other = 0; Other < deviceCount(); ++Other)
    if (Other != Number)
      if (const Allocation *Entry = table(Other).find({Host, 0}))
        return Entry;
  return nullptr;
}

const ReleasedAllocation *Memory::findReleasedTarget(Address Target) const {
  const ReleasedAllocation *Block = ReleasedBlocks.find(Target);
  return Block ? Block : ReleasedMappings.find(Target);
}

const ReleasedAllocation *Memory::findReleasedHost(int Number,
                                                   Address Host) const {
  return ReleasedMappings.findIf([=](const ReleasedAllocation &Released) {
    return Released.Was.Device == Number &&
           Released.Was.hostRange().contains(Host);
  });
}

std::vector<DeviceSnapshot> Memory::snapshot(int NumberOrAll) const {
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

} // namespace ompxray
