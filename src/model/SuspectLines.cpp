#include "model/SuspectLines.h"

#include "model/TrapCells.h"

namespace ompxray::traps {
using namespace cells;

namespace {

constinit std::atomic<void (*)(AddressRange)> Confirmer = nullptr;

[[gnu::noinline]] void confirmBlockAround(Address Line) {
  if (const auto Ask = Confirmer.load())
    Ask({Line - Line % ConfirmedAtOnce, ConfirmedAtOnce});
  update(Line,
         [](Cell &Traps) { Traps.Reads = Traps.IsSuspect ? 0 : Traps.Reads; });
}

} // namespace

void confirmLine(Address Line) {
  if (isSuspect(cellOf(Line))) [[unlikely]]
    confirmBlockAround(Line);
}

// The holes of a suspect line are the bytes in doubt. With none, all are.
ByteMask sureReadTrapsOf(Address Line) {
  const Cell Traps = cellOf(Line);
  return isSuspect(Traps) && !Traps.HasHoles ? 0 : trapsOf(Line, Trap::Read);
}

AddressRange suspect(AddressRange Lines, const std::byte *Contents,
                     bool CoversTraps) {
  AddressRange Others;
  for (Address Line = Lines.Begin; Line < Lines.end(); Line += LineSize) {
    if (isSuspect(cellOf(Line)))
      continue;
    // Contents may be the line itself. A write by another thread must show in
    // its traps, or else in the checksum.
    const std::byte *Own = Contents + (Line - Lines.Begin);
    __builtin_prefetch(pointerTo(addressOf(Own) + 32 * LineSize));
    const std::uint32_t Sum = checksumOf(Own, ~ByteMask{0});
    std::atomic_thread_fence(std::memory_order_acquire);
    const Cell Old = cellOf(Line);
    ByteMask Sure = Old.Reads ? trapsOf(Line, Trap::Read) : 0;
    if (Old.Writes != 0xffff || (Old.HasHoles && ~trapsOf(Line, Trap::Write)) ||
        (Sure && !CoversTraps)) {
      Others = Others.hull({Line, LineSize});
      continue;
    }
    if (Sure && checksumOf(Own, Sure) != Old.Checksum)
      Sure = 0;
    if (Sure)
      holesOf(Line, Trap::Read).store(~Sure, std::memory_order_relaxed);
    else
      clearHoles(Line, Trap::Read, Old);
    storeReadTraps(Line, {.Reads = 0xffff,
                          .HasHoles = Sure != 0,
                          .IsSuspect = 1,
                          .Checksum = Sum});
  }
  WithReadTraps.add(Lines);
  return Others;
}

Suspicion suspicionOn(AddressRange Range) {
  if (const Cell All =
          isSuspect(cellOf(Range.Begin)) ? summaryOf(Range).All : Cell{};
      isSuspect(All))
    return Suspicion::All;
  return anyLineWith(
             Trap::Read, Range,
             [](Address Line, ByteMask) { return cellOf(Line).Reads != 0; })
             ? Suspicion::Some
             : Suspicion::None;
}

void setConfirmer(void (*Ask)(AddressRange)) { Confirmer = Ask; }

void confirm(AddressRange Range) {
  anyPartWith(Trap::Read, Range, [](AddressRange Part) {
    if (summaryOf(Part).Any.IsSuspect)
      forEachLine(Part, [](Address Line, ByteMask) { confirmLine(Line); });
    return false;
  });
}

void keepOnly(Address Line, ByteMask Bad, const std::byte *Contents) {
  if (isSuspect(cellOf(Line)))
    narrowReadTraps(Line, Contents || !~Bad ? Bad : 0, Contents);
}

} // namespace ompxray::traps
