// Reads and changes the cells that hold the traps of HostTraps.h and
// SuspectLines.h.
#pragma once

#include "HostCells.h"
#include "model/Lines.h"
#include "model/TrappedPages.h"

#include <array>
#include <atomic>
#include <bit>
#include <span>

/// As layout::HostCells. Until start(), every address has the one empty cell.
struct OmpxrayHostCells {
  std::uint64_t *Cells;
  std::uint64_t Mask;
};
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] OmpxrayHostCells ompxray_host_cells;

namespace ompxray::traps::cells {

/// A trap covers a word, less that word's holes. Most lines never have any, and
/// leave the memory for them unallocated.
using Cell = layout::HostCell;

inline constexpr unsigned CellShift = layout::HostCells::Shift;

enum class Trap : std::uint8_t { Write, Read };
/// For each kind of trap, the holes in each line.
inline std::array<ByteMask *, 2> Holes{};
/// The second also has the awaited lines.
inline constinit TrappedPages WithWriteTraps, WithReadTraps;

inline std::uint64_t *cellAt(Address Line) {
  return &ompxray_host_cells
              .Cells[(Line >> CellShift & ompxray_host_cells.Mask) /
                     sizeof(Cell)];
}

inline std::atomic_ref<std::uint64_t> slotOf(Address Line) {
  return std::atomic_ref(*cellAt(Line));
}

/// Holes and checksums are stored before the traps that they belong to.
inline Cell cellOf(Address Line) {
  return std::bit_cast<Cell>(slotOf(Line).load(std::memory_order_acquire));
}

/// Stores nothing if nothing changes, so that unused pages stay unallocated.
template <class Change> void update(Address Line, Change Apply) {
  if (!ompxray_host_cells.Mask)
    return;
  const auto Slot = slotOf(Line);
  for (std::uint64_t Old = Slot.load(std::memory_order_relaxed);;) {
    auto New = std::bit_cast<Cell>(Old);
    Apply(New);
    if (std::bit_cast<std::uint64_t>(New) == Old ||
        Slot.compare_exchange_weak(Old, std::bit_cast<std::uint64_t>(New),
                                   std::memory_order_release,
                                   std::memory_order_relaxed))
      return;
  }
}

/// The bits that any of the cells has, and those that all have.
struct CellSummary {
  Cell Any, All;
};

/// Simple enough to be vectorized. A trap that is set meanwhile may be missed.
inline CellSummary summaryOf(AddressRange Range) {
  std::uint64_t Any = 0, All = ompxray_host_cells.Mask ? ~std::uint64_t{0} : 0;
  for (const std::uint64_t Next :
       std::span(cellAt(Range.Begin), All & linesOf(Range).Size / LineSize)) {
    Any |= Next;
    All &= Next;
  }
  return {std::bit_cast<Cell>(Any), std::bit_cast<Cell>(All)};
}

inline bool hasTraps(Cell Traps, Trap Kind) {
  return Kind == Trap::Write ? Traps.Writes != 0 : Traps.Reads || Traps.Awaited;
}

/// The flags of pages are not worth a look for a range of up to this size.
inline constexpr Address ShortRange = 4 * LineSize;

/// Calls Test(AddressRange) with parts of Range that have all its traps of that
/// kind, until it returns true.
bool anyPartWith(Trap Kind, AddressRange Range, auto Test) {
  constexpr Address PageSize = TrappedPages::PageSize;
  if (Range.Size <= ShortRange)
    return Range.Size && Test(Range);
  return (Kind == Trap::Write ? WithWriteTraps : WithReadTraps)
      .any(
          Range,
          [Kind](Address Page) {
            return hasTraps(cellOf(Page), Kind) ||
                   hasTraps(summaryOf({Page, PageSize}).Any, Kind);
          },
          Test);
}

/// As anyLine, for the lines that have traps of that kind.
bool anyLineWith(Trap Kind, AddressRange Range, auto Test) {
  return anyPartWith(Kind, Range, [&](AddressRange Part) {
    return anyLine(Part, [&](Address Line, ByteMask Bytes) {
      return hasTraps(cellOf(Line), Kind) && Test(Line, Bytes);
    });
  });
}

void forEachLineWith(Trap Kind, AddressRange Range, auto Visit) {
  anyLineWith(Kind, Range, [&Visit](Address Line, ByteMask Bytes) {
    Visit(Line, Bytes);
    return false;
  });
}

inline bool isSuspect(Cell Traps) { return Traps.IsSuspect && Traps.Reads; }

inline std::atomic_ref<ByteMask> holesOf(Address Line, Trap Kind) {
  return std::atomic_ref(
      Holes[static_cast<int>(Kind)][cellAt(Line) - ompxray_host_cells.Cells]);
}

inline ByteMask trapsOf(Address Line, Trap Kind) {
  const Cell Traps = cellOf(Line);
  const ByteMask Bytes =
      bytesOfWords(Kind == Trap::Read ? Traps.Reads : Traps.Writes);
  return Traps.HasHoles && Bytes
             ? Bytes & ~holesOf(Line, Kind).load(std::memory_order_relaxed)
             : Bytes;
}

/// Leaves the rest of the cell to other threads, and needs no atomic update.
template <class T> void storeInCell(Address Line, unsigned Byte, T Value) {
  __atomic_store_n(pointerTo<T>(addressOf(cellAt(Line)) + Byte), Value,
                   __ATOMIC_RELEASE);
}

inline void clearHoles(Address Line, Trap Kind, Cell Traps) {
  if (Traps.HasHoles && holesOf(Line, Kind).load(std::memory_order_relaxed))
    holesOf(Line, Kind).store(0, std::memory_order_relaxed);
}

inline constexpr std::uint32_t ChecksumModulus = (1 << 22) - 3;

inline constexpr auto ChecksumWeights = [] {
  std::array<std::uint32_t, LineSize / WordSize> Weights{};
  for (std::uint64_t Next = 1; std::uint32_t &Weight : Weights) {
    Weight = Next * Next * 0x9e3779b97f4a7c15U >> 42;
    Next += WordSize;
  }
  return Weights;
}();

/// Linear, so that bytes can join and leave it.
[[gnu::no_sanitize_address]] inline std::uint32_t
checksumOf(const std::byte *Contents, ByteMask Bytes) {
  return weightedSumOf(Contents, Bytes, ChecksumWeights) % ChecksumModulus;
}

/// Stores the bytes of New that have the size of T, from the byte First on.
template <class T> void storeBytesOf(Address Line, Cell New, unsigned First) {
  storeInCell(Line, First,
              static_cast<T>(std::bit_cast<std::uint64_t>(New) >> 8 * First));
}

/// For a line of which no other thread uses a part. Writes and Awaited are left
/// alone, and the traps come last, so that a reader finds their checksum.
inline void storeReadTraps(Address Line, Cell New) {
  storeBytesOf<std::uint8_t>(Line, New, Cell::ChecksumByte);
  storeBytesOf<std::uint16_t>(Line, New, Cell::ChecksumByte + 1);
  storeBytesOf<std::uint16_t>(Line, New, Cell::ReadsByte);
}

/// For a line of which each byte has a read trap.
inline void narrowReadTraps(Address Line, ByteMask Kept,
                            const std::byte *Contents) {
  const Cell Old = cellOf(Line);
  const bool HasHoles = Old.HasHoles || Kept != bytesOfWords(wordsWith(Kept));
  if (HasHoles)
    holesOf(Line, Trap::Read).store(~Kept, std::memory_order_relaxed);
  const std::uint32_t Dropped = Kept && ~Kept ? checksumOf(Contents, ~Kept) : 0;
  storeReadTraps(Line, {.Reads = wordsWith(Kept),
                        .HasHoles = HasHoles,
                        .Checksum = (Old.Checksum + ChecksumModulus - Dropped) %
                                    ChecksumModulus});
}

} // namespace ompxray::traps::cells
