#include "model/HostTraps.h"

#include "model/SuspectLines.h"
#include "model/TrapCells.h"
#include "support/Hash.h"
#include "support/SafeRead.h"
#include "support/platform/Linux.h"

#include <cassert>
#include <optional>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
constinit std::uint64_t NoTraps = 0;
} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
constinit OmpxrayHostCells ompxray_host_cells{&NoTraps, 0};

namespace ompxray::traps {
using namespace cells;

namespace {

/// Sets or clears the traps of Bytes, and returns those that it changed.
/// Threads may do so at one time for different bytes.
ByteMask changeAtomically(Address Line, Trap Kind, ByteMask Bytes, bool Sets) {
  if (Kind == Trap::Read && Bytes)
    confirmLine(Line);
  const ByteMask Before = trapsOf(Line, Kind);
  const ByteMask Changed = Bytes & (Sets ? ~Before : Before);
  if (!Changed || !ompxray_host_cells.Mask)
    return 0;
  std::uint32_t Words = wordsWith(Changed);
  const ByteMask Whole = bytesOfWords(Words);
  const bool HasHoles = Whole != Changed || cellOf(Line).HasHoles;
  if (HasHoles && Sets) {
    holesOf(Line, Kind) |= Whole & ~Before;
    holesOf(Line, Kind) &= ~Changed;
  } else if (HasHoles) {
    Words &= ~wordsWith(~(holesOf(Line, Kind) |= Changed));
  }
  update(Line, [=](Cell &Traps) {
    const auto Apply = [=](std::uint32_t Old) {
      return Sets ? Old | Words : Old & ~Words;
    };
    if (!Traps.Reads)
      Traps.Checksum = Traps.IsSuspect = 0;
    if (Kind == Trap::Read)
      Traps.Reads = Apply(Traps.Reads);
    else
      Traps.Writes = Apply(Traps.Writes);
    Traps.HasHoles |= HasHoles;
  });
  return Changed;
}

/// As changeAtomically. The traps of a whole line are 16 bits of its cell.
[[gnu::always_inline]] inline ByteMask change(Address Line, Trap Kind,
                                              ByteMask Bytes, bool Sets) {
  const Cell Old = cellOf(Line);
  if (Bytes != ~ByteMask{0} || (Kind == Trap::Read && Sets) ||
      !ompxray_host_cells.Mask)
    return changeAtomically(Line, Kind, Bytes, Sets);
  const std::uint16_t New = Sets ? 0xffff : 0;
  const ByteMask Changed = bytesOfWords(New) ^ trapsOf(Line, Kind);
  if (Changed) {
    clearHoles(Line, Kind, Old);
    storeInCell(Line, Kind == Trap::Read ? Cell::ReadsByte : Cell::WritesByte,
                New);
  }
  return Changed;
}

/// Stores New in the first bytes of each whole line's cell, and calls
/// Change(Address Line, ByteMask) for a line that has holes or is at an end.
/// Returns the bits that the others had.
template <class T> Cell storeInCells(AddressRange Range, T New, auto Change) {
  if (!ompxray_host_cells.Mask || !Range.Size)
    return {};
  const Address First = lineOf(Range.Begin), Last = lineOf(Range.end() - 1);
  Change(First, bytesOf(Range, First));
  std::uint64_t Replaced = 0;
  const auto [Cells, Mask] = ompxray_host_cells;
  for (Address Line = First + LineSize; Line < Last; Line += LineSize) {
    std::uint64_t *Own = &Cells[(Line >> CellShift & Mask) / sizeof(Cell)];
    const std::uint64_t Old = __atomic_load_n(Own, __ATOMIC_RELAXED);
    if (std::bit_cast<Cell>(Old).HasHoles) [[unlikely]] {
      Change(Line, ~ByteMask{0});
    } else if (static_cast<T>(Old) != New) {
      __atomic_store_n(reinterpret_cast<T *>(Own), New, __ATOMIC_RELAXED);
      Replaced |= Old;
    }
  }
  if (Last > First)
    Change(Last, bytesOf(Range, Last));
  return std::bit_cast<Cell>(Replaced);
}

/// Spares the cells of a large range two faults for each page.
void populate(AddressRange Range) {
  constexpr Address Large = 1 << 20, HugePage = 2 << 20;
  const Address First = addressOf(cellAt(lineOf(Range.Begin)));
  if (Range.Size < Large || !ompxray_host_cells.Mask)
    return;
  void *Pages = pointerTo(pageAround(First));
  const bool IsHuge = Range.Size / 8 >= 2 * HugePage;
  if (IsHuge)
    madvise(Pages, Range.Size / 8, MADV_HUGEPAGE);
  // A look at a cell would leave a huge page of zeros there, to be split later.
  if (IsHuge || !cellOf(lineOf(Range.Begin + Range.Size / 2)).Writes)
    madvise(Pages, Range.Size / 8, PopulateForWriting);
}

/// Null if it cannot be had. It uses the system call, since we wrap mmap.
void *reserve(std::uint64_t ShadowSize) {
  void *Begin =
      pointerTo(syscall(SYS_mmap, nullptr, ShadowSize, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (Begin == MAP_FAILED)
    return nullptr;
  madvise(Begin, ShadowSize, MADV_DONTDUMP);
  return Begin;
}

/// clang 19 cannot look at bit-fields in a static_assert.
[[maybe_unused]] bool fieldsLieInTheirBytes() {
  const auto StartsAt = [](Cell LowestBit, unsigned Byte) {
    return std::bit_cast<std::uint64_t>(LowestBit) == std::uint64_t{1}
                                                          << 8 * Byte;
  };
  return StartsAt({.Writes = 1}, Cell::WritesByte) &&
         StartsAt({.Reads = 1}, Cell::ReadsByte) &&
         StartsAt({.Awaited = 1}, Cell::AwaitedByte) &&
         StartsAt({.HasHoles = 1}, Cell::ChecksumByte);
}

void addToChecksum(Address Line, std::uint32_t Part) {
  update(Line, [Part](Cell &Traps) {
    Traps.Checksum =
        Traps.Reads ? (Traps.Checksum + Part) % ChecksumModulus : 0;
  });
}

} // namespace

void dropChangedReads(Address Line, ByteMask Bytes) {
  if (!change(Line, Trap::Read, Bytes, false) || Bytes == ~ByteMask{0} ||
      !cellOf(Line).Reads)
    return;
  std::array<std::byte, LineSize> Contents{};
  if (!safeRead(Line, Contents))
    change(Line, Trap::Read, ~ByteMask{0}, false);
  const std::uint32_t Sum = checksumOf(Contents.data(), readTrapsOf(Line));
  update(Line, [Sum](Cell &Traps) { Traps.Checksum = Sum; });
}

bool start() {
  assert(fieldsLieInTheirBytes());
  const std::uint64_t ShadowSize = std::uint64_t{1}
                                   << (userAddressBits() - CellShift);
  void *Cells = reserve(ShadowSize);
  for (ByteMask *&Plane : Holes)
    Plane = static_cast<ByteMask *>(reserve(ShadowSize));
  const std::uint64_t Pages =
      (ShadowSize << CellShift) / TrappedPages::PageSize;
  auto *Flags = static_cast<std::uint8_t *>(reserve(2 * Pages));
  if (!Cells || !Holes[0] || !Holes[1] || !Flags)
    return false;
  WithWriteTraps.start(Flags, Pages);
  WithReadTraps.start(Flags + Pages, Pages);
  ompxray_host_cells.Cells = static_cast<std::uint64_t *>(Cells);
  ompxray_host_cells.Mask = ShadowSize - sizeof(Cell);
  return true;
}

void agree(AddressRange Range) {
  populate(Range);
  storeInCells(Range, std::uint32_t{0xffff}, [](Address Line, ByteMask Bytes) {
    change(Line, Trap::Write, Bytes, true);
    if (cellOf(Line).Reads)
      dropChangedReads(Line, Bytes);
  });
  WithWriteTraps.add(Range);
}

void trapWrites(AddressRange Range) {
  populate(Range);
  storeInCells(Range, std::uint16_t{0xffff}, [](Address Line, ByteMask Bytes) {
    change(Line, Trap::Write, Bytes, true);
  });
  WithWriteTraps.add(Range);
}

void trapReads(Address Line, ByteMask Bytes, const std::byte *Contents) {
  if (const Cell Old = cellOf(Line);
      Bytes == ~ByteMask{0} && !Old.Reads && ompxray_host_cells.Mask) {
    clearHoles(Line, Trap::Read, Old);
    storeReadTraps(Line, {.Reads = 0xffff,
                          .HasHoles = Old.HasHoles,
                          .Checksum = checksumOf(Contents, Bytes)});
  } else {
    addToChecksum(Line,
                  checksumOf(Contents, change(Line, Trap::Read, Bytes, true)));
  }
  WithReadTraps.add({Line, LineSize});
}

bool untrapEqualBytes(Address Line, ByteMask Bytes, const std::byte *Contents,
                      const std::byte *Other) {
  Bytes &= readTrapsOf(Line);
  const ByteMask Kept = Bytes & differingBytes(Contents, Other);
  if (Kept != Bytes && Bytes == ~ByteMask{0}) {
    narrowReadTraps(Line, Kept, Contents);
  } else if (Kept != Bytes) {
    change(Line, Trap::Read, Bytes & ~Kept, false);
    addToChecksum(Line, ChecksumModulus - checksumOf(Contents, Bytes & ~Kept));
  }
  return Kept != 0;
}

void untrapWrites(AddressRange Range) {
  storeInCells(Range, std::uint16_t{0}, [](Address Line, ByteMask Bytes) {
    change(Line, Trap::Write, Bytes, false);
  });
}

void untrapReads(Address Line, ByteMask Bytes) {
  if (const ByteMask Dropped =
          Bytes ? change(Line, Trap::Read, Bytes, false) : 0;
      Dropped && Bytes != ~ByteMask{0})
    addToChecksum(Line, ChecksumModulus -
                            checksumOf(pointerTo<std::byte>(Line), Dropped));
}

void untrapReads(AddressRange Range) {
  forEachLineWith(Trap::Read, Range, dropChangedReads);
}

void untrapChangedReads(AddressRange Range) {
  anyPartWith(Trap::Read, Range, [](AddressRange Part) {
    if (!isSuspect(summaryOf(Part).All))
      forEachLine(Part, [](Address Line, ByteMask) {
        if (!isSuspect(cellOf(Line)) && !isUnchanged(Line))
          change(Line, Trap::Read, ~ByteMask{0}, false);
      });
    return false;
  });
}

void await(AddressRange Range, int Delta) {
  assert(Delta == 1 || Delta == -1);
  forEachLine(Range, [Delta](Address Line, ByteMask) {
    update(Line, [Delta](Cell &Traps) { Traps.Awaited += Delta; });
  });
  if (Delta == 1)
    WithReadTraps.add(Range);
}

namespace {

/// An atomic update waits for all earlier stores, so a loop that strides
/// through an array would meet its cache misses one by one.
void prefetchAlongStride(Address Written) {
  constexpr Address Ahead = 8;
  [[gnu::tls_model(
      "initial-exec")]] static constinit thread_local Address Last = 0;
  const Address Later =
      Written + Ahead * (Written - std::exchange(Last, Written));
  __builtin_prefetch(pointerTo(Later), 1);
  __builtin_prefetch(cellAt(Later), 1);
}

/// One update serves the usual store: whole words of a line that is not
/// suspect. Empty if it is not that, and else whether it sprang a write trap.
std::optional<bool> noteWriteOfWords(AddressRange Range) {
  const Address Line = lineOf(Range.Begin);
  const ByteMask Bytes = bytesOf(Range, Line);
  if ((Range.Begin | Range.Size) % WordSize || Range.end() > Line + LineSize)
    return std::nullopt;
  const std::uint32_t Words = wordsWith(Bytes);
  std::optional<bool> WasTrapped;
  update(Line, [&](Cell &Traps) {
    WasTrapped.reset();
    if (isSuspect(Traps))
      return;
    WasTrapped = (Traps.Writes & Words) != 0;
    if (Traps.Reads & Words)
      Traps.Checksum = (Traps.Checksum + ChecksumModulus -
                        checksumOf(pointerTo<std::byte>(Line),
                                   Bytes & trapsOf(Line, Trap::Read))) %
                       ChecksumModulus;
    Traps.Writes &= ~Words;
    Traps.Reads &= ~Words;
  });
  return WasTrapped;
}

bool noteWriteOfBytes(AddressRange Range) {
  bool WasTrapped = false;
  const auto Spring = [&WasTrapped](Address Line, ByteMask Bytes) {
    if (cellOf(Line).Writes)
      WasTrapped |= change(Line, Trap::Write, Bytes, false) != 0;
    if (cellOf(Line).Reads)
      untrapReads(Line, Bytes);
  };
  for (const Trap Kind : {Trap::Write, Trap::Read})
    if (Kind == Trap::Write || Range.Size > ShortRange)
      anyPartWith(Kind, Range, [&](AddressRange Part) {
        const Cell Replaced = storeInCells(Part, std::uint32_t{0}, Spring);
        WasTrapped |= Replaced.Writes != 0;
        return false;
      });
  return WasTrapped;
}

} // namespace

bool noteWrite(AddressRange Range) {
  prefetchAlongStride(Range.Begin);
  const std::optional<bool> OfWords = noteWriteOfWords(Range);
  const bool WasTrapped = OfWords ? *OfWords : noteWriteOfBytes(Range);
  // Whoever sees the write must see the traps gone.
  std::atomic_thread_fence(std::memory_order_release);
  return WasTrapped;
}

bool isAwaited(Address Inside) { return cellOf(Inside).Awaited != 0; }

bool trapsAllWrites(AddressRange Range) {
  bool TrapsAll = true;
  inPieces(
      Range,
      [&TrapsAll](AddressRange Piece) {
        const auto [Any, All] = TrapsAll ? summaryOf(Piece) : CellSummary{};
        if (TrapsAll && (All.Writes != 0xffff || Any.HasHoles))
          TrapsAll = !anyLine(Piece, [](Address Line, ByteMask Bytes) {
            return Bytes & ~trapsOf(Line, Trap::Write);
          });
      },
      ConfirmedAtOnce);
  return TrapsAll;
}

ByteMask writeTrapsOf(Address Line) { return trapsOf(Line, Trap::Write); }

ByteMask readTrapsOf(Address Line) {
  confirmLine(Line);
  return trapsOf(Line, Trap::Read);
}

bool isUnchanged(Address Line) {
  const ByteMask Trapped = readTrapsOf(Line);
  return !Trapped || checksumOf(pointerTo<std::byte>(Line), Trapped) ==
                         cellOf(Line).Checksum;
}

ReadTraps readTrapsIn(AddressRange Range) {
  ReadTraps Found;
  Found.AllWords =
      (Range.end() + WordSize - 1) / WordSize - Range.Begin / WordSize;
  forEachLineWith(Trap::Read, Range, [&](Address Line, ByteMask Bytes) {
    const Cell Traps = cellOf(Line);
    Found.IsAwaited |= Traps.Awaited != 0;
    if (Traps.Reads)
      Found.TrappedWords += std::popcount(wordsWith(Bytes & readTrapsOf(Line)));
  });
  return Found;
}

bool haveBeenSet() {
  return WithWriteTraps.additions() || WithReadTraps.additions();
}

bool mayHaveAny(AddressRange Range, bool Writes) {
  // A hash of the question, with the answer in its lowest bit.
  static constinit std::array<std::atomic<std::size_t>, 256> Answers{};
  const std::size_t Question = hashOf(Range.Begin, Range.Size, Writes),
                    Key = hashOf(Question, WithReadTraps.additions(),
                                 Writes ? WithWriteTraps.additions() : 0);
  std::atomic<std::size_t> &Known = Answers[Question % Answers.size()];
  if (const std::size_t Old = Known.load(std::memory_order_relaxed) ^ Key;
      Old <= 1)
    return Old;
  const auto Has = [Range](Trap Kind) {
    return anyLineWith(Kind, Range, [Kind](Address Line, ByteMask Bytes) {
      return (Bytes & trapsOf(Line, Kind)) ||
             (Kind == Trap::Read && cellOf(Line).Awaited);
    });
  };
  const bool Any = Has(Trap::Read) || (Writes && Has(Trap::Write));
  Known.store(Key ^ std::size_t{Any}, std::memory_order_relaxed);
  return Any;
}

Address firstReadTrapIn(AddressRange Range) {
  Address First = 0;
  anyLineWith(Trap::Read, Range, [&First](Address Line, ByteMask Bytes) {
    Bytes &= readTrapsOf(Line);
    First = Bytes ? Line + std::countr_zero(Bytes) : 0;
    return Bytes != 0;
  });
  return First;
}

} // namespace ompxray::traps
