#include "checks/access/device/Quarantine.h"

#include "checks/access/Contents.h"
#include "model/SuspectLines.h"

#include <set>

namespace ompxray::access {

/// An older loss needs no look where the kernels have written all of it again.
void Quarantine::supersede(const TrackedSection &Gone) {
  const DeviceStates Newer = Gone.states();
  for (const auto &[Range, Older] : Copies.overlapping(Gone.range()))
    inPieces(
        Range.intersection(Gone.range()),
        [&, &Older = *Older](AddressRange Piece) {
          if (Older.Host != Gone.range() ||
              (traps::suspicionOn(Piece) != traps::Suspicion::None &&
               !Newer.hasAllWrittenUnitsOf(Older.States, Piece)))
            traps::confirm(Piece);
        },
        8 << 20);
  Copies.cut(Gone.range());
}

void Quarantine::settle(AddressRange Host) {
  inPieces(
      Copies.firstIn(linesOf(Host)) ? linesOf(Host) : AddressRange{},
      [this](AddressRange Piece) {
        if (!Copies.firstIn(Piece) ||
            traps::suspicionOn(Piece) == traps::Suspicion::All)
          return;
        traps::confirm(Piece);
        Copies.cut(Piece);
      },
      traps::ConfirmedAtOnce);
}

std::uint64_t Quarantine::bytesIn(const Pool &Blocks) const {
  std::uint64_t Sum = 0;
  std::set<const Copy *> Counted;
  for (const auto &[Range, Each] : Copies.all())
    if (&Each->Blocks == &Blocks && Counted.insert(Each.get()).second)
      Sum += Each->Block.Size;
  return Sum;
}

bool Quarantine::add(const TrackedSection &Gone, Pool &Blocks) {
  constexpr std::size_t MostCopies = 256;
  DeviceBackend &Device = Blocks.source();
  DeviceStates States = Gone.states();
  const AddressRange OfStates = States.placeOf(Gone.range());
  const std::uint64_t Size = OfStates.Size + Gone.range().Size;
  const auto Fits = [&] {
    return Copies.size() < MostCopies &&
           bytesIn(Blocks) + Size <= Device.spareMemory();
  };
  if (!Fits()) {
    Copies.eraseIf([](const auto &Entry) {
      return traps::suspicionOn(Entry.Range) == traps::Suspicion::None;
    });
    if (!Fits())
      return false;
  }
  const AddressRange Block = Blocks.take(Size);
  if (!Block.Begin)
    return false;
  Device.copy(Block.Begin, OfStates);
  Device.copy(Block.Begin + OfStates.Size, Gone.allocation().targetRange());
  Device.finishWrites();
  States.Backend = &Device;
  States.Begin = Block.Begin;
  Copies.emplace(Gone.range(), new Copy{Blocks, Block, Gone.range(), States,
                                        Block.Begin + OfStates.Size});
  return true;
}

bool Quarantine::keepLostBytes(TrackedSection &Gone, Pool &Blocks) {
  if (Gone.LacksHost || !Gone.KernelWriter)
    return false;
  supersede(Gone);
  bool AnyIsLost = false, HasSuspects = false;
  inPieces(
      Gone.range(),
      [&](AddressRange Piece) {
        // One lost byte settles what a report says of the mapping.
        if (AnyIsLost && !Gone.Stored.mayExist() &&
            traps::suspicionOn(Piece) == traps::Suspicion::All)
          HasSuspects = true;
        else
          AnyIsLost |= Gone.keepTrapsOnLostBytes(Piece);
      },
      traps::ConfirmedAtOnce);
  if (HasSuspects && !add(Gone, Blocks))
    inPieces(Gone.range(),
             [&Gone](AddressRange Piece) { Gone.keepTrapsOnLostBytes(Piece); });
  return AnyIsLost;
}

void Quarantine::confirm(AddressRange Lines, std::span<ByteMask> Lost) {
  for (const auto &[Range, Each] : Copies.overlapping(Lines)) {
    const AddressRange Part = Range.intersection(Lines);
    Contents Host(Part), Device(Part, Each->Blocks.source(),
                                Each->Data + (Part.Begin - Each->Host.Begin));
    Each->States.forEachLine(
        Part, [&](Address Line, ByteMask Bytes, const LineStates &States) {
          ByteMask &Own = Lost[(Line - Lines.Begin) / LineSize];
          Bytes &= States.in(layout::Written);
          Own = (Own & ~Bytes) | (Bytes & differingIn(Line, Host, Device));
        });
  }
}

void Quarantine::forgetAllIn(const Pool &Blocks) {
  Copies.eraseIf(
      [&Blocks](const auto &Entry) { return &Entry.Value->Blocks == &Blocks; });
}

void Quarantine::makeRoomIn(Pool &Blocks) {
  if (const std::uint64_t Held = bytesIn(Blocks);
      !Held || Held <= Blocks.source().spareMemory())
    return;
  for (const auto &[Range, Each] : Copies.all())
    if (&Each->Blocks == &Blocks)
      traps::confirm(Range);
  forgetAllIn(Blocks);
}

} // namespace ompxray::access
