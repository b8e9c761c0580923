#include "access/KernelChannel.h"

#include "access/CpuKernels.h"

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

} // namespace

KernelChannel::KernelChannel(DeviceBackend &Backend, Pool &Blocks, bool IsCpu)
    : Backend(Backend), Blocks(Blocks), IsCpu(IsCpu),
      Shared(Blocks.take(sizeof(Board) + alignof(Board))),
      Out(static_cast<Log *>(Backend.allocateShared(sizeof(Log)))) {
  if (!isOpen())
    return;
  Shared = {(Shared.Begin + alignof(Board) - 1) / alignof(Board) *
                alignof(Board),
            sizeof(Board)};
  Backend.fillBytes(Shared, 0);
}

void KernelChannel::addImage(Address Variable) {
  IsOutdated |= Images.insert(Variable).second;
}

bool KernelChannel::replace(AddressRange &Block,
                            std::span<const std::byte> Contents) {
  const AddressRange New =
      Blocks.take(std::max<std::size_t>(Contents.size(), 1));
  Blocks.retire(std::exchange(Block, New));
  if (New.Begin && !Contents.empty())
    Backend.write(New.Begin, Contents);
  return New.Begin != 0;
}

bool KernelChannel::setSections(std::span<const Section> ByBegin) {
  IsOutdated = true;
  SectionCount = ByBegin.size();
  OwnShifted.clear();
  for (const Section &Next : ByBegin)
    if (Next.Base < Next.Begin || Next.Base >= Next.End)
      OwnShifted.push_back(Next);
  std::ranges::sort(OwnShifted, {}, &Section::Base);
  return replace(SectionBlock, std::as_bytes(ByBegin));
}

bool KernelChannel::isShiftedBase(Address Value) const {
  return std::ranges::binary_search(OwnShifted, Value, {}, &Section::Base);
}

bool KernelChannel::publish(LaunchSections Extra) {
  if (!IsOutdated && Extra.Trace == Published.Trace &&
      isSame(Extra.Shifted, Published.Shifted) &&
      isSame(Extra.Special, Published.Special) &&
      isSame(Extra.Ignored, Published.Ignored))
    return true;
  Published = Extra;
  std::vector<Section> Lists = std::move(Extra.Shifted);
  Lists.insert(Lists.end(), OwnShifted.begin(), OwnShifted.end());
  std::ranges::sort(Lists, {}, &Section::Base);
  const std::uint64_t ShiftedCount = Lists.size();
  Lists.insert(Lists.end(), Extra.Special.begin(), Extra.Special.end());
  Lists.insert(Lists.end(), Extra.Ignored.begin(), Extra.Ignored.end());

  std::vector<std::byte> Bytes(sizeof(Table) + Lists.size() * sizeof(Section));
  const AddressRange New =
      SectionBlock.Begin ? Blocks.take(Bytes.size()) : AddressRange{};
  if (New.Begin) {
    const auto *First = pointerTo<const Section>(New.Begin + sizeof(Table));
    const Table Header{
        {pointerTo<const Section>(SectionBlock.Begin), SectionCount},
        {First, ShiftedCount},
        {First + ShiftedCount, Extra.Special.size()},
        {First + ShiftedCount + Extra.Special.size(), Extra.Ignored.size()},
        pointerTo<Board>(Shared.Begin),
        Out,
        IsCpu ? isHostMemory : nullptr,
        pointerTo<Trace>(Extra.Trace)};
    std::memcpy(Bytes.data(), &Header, sizeof Header);
    std::ranges::copy(std::as_bytes(std::span(Lists)),
                      &Bytes[0] + sizeof Header);
    Backend.write(New.Begin, Bytes);
  }
  setTable(New);
  return New.Begin != 0;
}

void KernelChannel::setTable(AddressRange New) {
  for (const Address Variable : Images)
    Backend.write(Variable, std::as_bytes(std::span(&New.Begin, 1)));
  Blocks.retire(std::exchange(TableBlock, New));
  IsOutdated = !New.Begin;
}

KernelChannel::Messages
KernelChannel::takeRecords(const std::function<bool(const Record &)> &Wanted) {
  if (take(Out->HasNotes))
    Backend.fillBytes(
        {Shared.Begin + offsetof(Board, Notes), sizeof(Board::Notes)}, 0);
  Messages Taken{.HasDropped = take(Out->HasDropped) != 0};
  if (!take(Out->HasRecords) && !Taken.HasDropped)
    return Taken;
  const Address Claims = Shared.Begin + offsetof(Board, Taken);
  for (unsigned Slot = 0; Slot < std::size(Out->Records); ++Slot) {
    Record &Entry = Out->Records[Slot];
    if (std::atomic_ref(Entry.What).load() == Problem::None)
      continue;
    if (!Wanted(Entry)) {
      std::atomic_ref(Out->HasRecords).store(1);
      continue;
    }
    Taken.Records.push_back(Entry);
    std::atomic_ref(Entry.What).store(Problem::None);
    if (Slot < RecordCount)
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
  for (std::uint64_t &Slot : Out->Touched)
    if (const Address Begin = take(Slot))
      Chunks.push_back(Begin);
  Backend.fillBytes(
      {Shared.Begin + offsetof(Board, Touched), sizeof(Board::Touched)}, 0);
  return Chunks;
}

} // namespace ompxray::access
