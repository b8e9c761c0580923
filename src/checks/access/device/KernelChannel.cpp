#include "checks/access/device/KernelChannel.h"

#include "checks/access/Modules.h"
#include "checks/access/device/CpuKernels.h"

#include <array>
#include <atomic>
#include <cstring>
#include <utility>

namespace ompxray::access {
namespace {

using namespace layout;

bool isSame(std::span<const Section> Left, std::span<const Section> Right) {
  return std::ranges::equal(
      Left, Right, [](const Section &A, const Section &B) {
        return std::tie(A.Begin, A.End, A.States.Bits, A.Base, A.Use,
                        A.HasEscaped) == std::tie(B.Begin, B.End, B.States.Bits,
                                                  B.Base, B.Use, B.HasEscaped);
      });
}

/// Looks first, since an exchange is slow.
template <class T> T take(T &Posted) {
  const std::atomic_ref Slot(Posted);
  return Slot.load() == T{} ? T{} : Slot.exchange(T{});
}

/// Takes the slots that are not 0, and calls Visit(Index, Value) for each.
/// Nearly all are 0, so it passes over a line of them at a time.
template <class T> void takeEach(std::span<T> Slots, auto Visit) {
  static constexpr std::array<T, LineSize / sizeof(T)> Empty{};
  for (std::size_t First = 0; First < Slots.size(); First += Empty.size())
    if (std::memcmp(&Slots[First], Empty.data(), sizeof Empty) != 0)
      for (std::size_t Index = First; Index < First + Empty.size(); ++Index)
        if (const T Value = take(Slots[Index]))
          Visit(Index, Value);
}

} // namespace

KernelChannel::KernelChannel(DeviceBackend &Backend, Pool &Blocks, bool IsCpu)
    : Sections(Backend, Blocks), Backend(Backend), Blocks(Blocks), IsCpu(IsCpu),
      Shared(Blocks.take(sizeof(Board) + alignof(Board))),
      Out(static_cast<Log *>(Backend.allocateShared(sizeof(Log)))) {
  if (!isOpen())
    return;
  Shared = {(Shared.Begin + alignof(Board) - 1) / alignof(Board) *
                alignof(Board),
            sizeof(Board)};
  Backend.fillBytes(Shared, 0);
  resetUnmapped();
}

void KernelChannel::resetUnmapped() {
  Backend.write(Shared.Begin + offsetof(Board, Unmapped),
                std::as_bytes(std::span(&Everything, 1)));
}

void KernelChannel::forgetUnsetNotes() {
  if (!take(Out->HasUnset))
    return;
  Backend.fillBytes(
      {Shared.Begin + offsetof(Board, Unset), sizeof(Board::Unset)}, 0);
  resetUnmapped();
}

void KernelChannel::addImage(Address Variable) {
  if (Images.insert(Variable).second)
    Current = 0;
}

std::vector<char> KernelChannel::tableAt(Address Begin) const {
  std::vector<Section> Lists, Shifted = Published.Shifted;
  Lists.reserve(Sections.recent().size());
  for (const auto &[Target, Each] : Sections.recent())
    if (isShifted(Lists.emplace_back(Each)))
      Shifted.push_back(Each);
  std::ranges::sort(Shifted, {}, &Section::Base);
  const auto ListAt = [Begin](std::size_t First, std::size_t Count) {
    return SectionList{pointerTo<const Section>(Begin + sizeof(Table) +
                                                First * sizeof(Section)),
                       Count};
  };
  const auto Append = [&](const std::vector<Section> &More) {
    Lists.insert(Lists.end(), More.begin(), More.end());
    return ListAt(Lists.size() - More.size(), More.size());
  };
  const Table Header{
      {{ListAt(0, Lists.size()), Append(Shifted)}, Sections.settled()},
      Append(Published.Special),
      Append(Published.Ignored),
      pointerTo<Board>(Shared.Begin),
      Out,
      IsCpu ? isHostMemory : nullptr,
      pointerTo<Trace>(Published.Trace),
      IsCpu ? mayBeKernelMemory : nullptr,
      Sections.generation(),
      keepsState(),
      SharesHostMemory,
      IsCpu && SharesHostMemory ? hostObjectAt : nullptr};
  std::vector<char> Bytes(sizeof Header + Lists.size() * sizeof(Section));
  std::memcpy(Bytes.data(), &Header, sizeof Header);
  if (!Lists.empty())
    std::memcpy(&Bytes[sizeof Header], Lists.data(),
                Lists.size() * sizeof(Section));
  return Bytes;
}

bool KernelChannel::publish(LaunchSections Extra) {
  constexpr std::size_t KeptTables = 16,
                        Shortcuts = ShortcutSlots * sizeof(Shortcut);
  if (!Sections.send()) {
    withdraw();
    return false;
  }
  if (Current && PublishedVersion == Sections.version() &&
      Extra.Trace == Published.Trace &&
      isSame(Extra.Shifted, Published.Shifted) &&
      isSame(Extra.Special, Published.Special) &&
      isSame(Extra.Ignored, Published.Ignored))
    return true;
  Published = std::move(Extra);
  PublishedVersion = Sections.version();
  SentTable New{tableAt(0)};
  if (const auto Same = std::ranges::find(Tables, New.Bytes, &SentTable::Bytes);
      Same != Tables.end()) {
    New.Block = Same->Block;
    Tables.erase(Same);
  } else {
    New.Block = Blocks.take(Shortcuts + New.Bytes.size());
    if (New.Block.Begin) {
      std::vector<char> Placed = tableAt(New.Block.Begin + Shortcuts);
      Placed.insert(Placed.begin(), Shortcuts, 0);
      Backend.write(New.Block.Begin, std::as_bytes(std::span(Placed)));
    }
  }
  setTable(New.Block.Begin ? New.Block.Begin + Shortcuts : 0);
  if (Current)
    Tables.push_back(std::move(New));
  if (Tables.size() > KeptTables) {
    Blocks.retire(Tables.front().Block);
    Tables.erase(Tables.begin());
  }
  return Current != 0;
}

void KernelChannel::withdraw() {
  setTable(0);
  Backend.finishWrites();
}

void KernelChannel::setTable(Address New) {
  if (New && New == Current)
    return;
  Current = New;
  for (const Address Variable : Images)
    Backend.write(Variable, std::as_bytes(std::span(&New, 1)));
}

KernelChannel::Messages KernelChannel::takeRecords(
    const std::function<bool(const LogEntry &)> &Wanted) {
  if (take(Out->HasNotes))
    Backend.fillBytes(
        {Shared.Begin + offsetof(Board, Notes), sizeof(Board::Notes)}, 0);
  Messages Taken{.HasDropped = take(Out->HasDropped) != 0,
                 .HasLostUnset = take(Out->HasLostUnset) != 0};
  if (!take(Out->HasRecords) && !Taken.HasDropped)
    return Taken;
  const Address Claims = Shared.Begin + offsetof(Board, Taken);
  for (unsigned Slot = 0; Slot < std::size(Out->Records); ++Slot) {
    LogEntry &Entry = Out->Records[Slot];
    if (std::atomic_ref(Entry.What).load() == Problem::None)
      continue;
    if (!Wanted(Entry)) {
      std::atomic_ref(Out->HasRecords).store(1);
      continue;
    }
    Taken.Records.push_back(Entry);
    std::atomic_ref(Entry.What).store(Problem::None);
    if (Slot < LogCapacity)
      Backend.fillBytes({Claims + offsetof(Board::Claims, Keys) +
                             Slot * sizeof(std::uint64_t),
                         sizeof(std::uint64_t)},
                        0);
  }
  Backend.fillBytes({Claims, offsetof(Board::Claims, Filling)}, 0);
  return Taken;
}

std::vector<Address> KernelChannel::takeTouched() {
  std::vector<Address> Chunks;
  if (!take(Out->HasTouched))
    return Chunks;
  AddressRange Used;
  takeEach<std::uint32_t>(Out->TouchedGroups, [&](std::size_t Group, auto) {
    const std::size_t First = Group * SlotsInGroup;
    takeEach<std::uint64_t>({&Out->Touched[First], SlotsInGroup},
                            [&](std::size_t Index, Address Begin) {
                              Chunks.push_back(Begin);
                              Used = Used.hull(
                                  {Shared.Begin + offsetof(Board, Touched) +
                                       (First + Index) * sizeof Begin,
                                   sizeof Begin});
                            });
  });
  if (Used.Size)
    Backend.fillBytes(Used, 0);
  return Chunks;
}

} // namespace ompxray::access
