#include "model/HostTraps.h"

#include "HostCells.h"
#include "support/SafeRead.h"
#include "support/platform/Linux.h"

#include <array>
#include <atomic>
#include <cassert>
#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
constinit std::uint64_t NoTraps = 0;
} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
constinit OmpxrayHostCells ompxray_host_cells{&NoTraps, 0};

namespace ompxray::traps {
namespace {

/// A trap covers a word, less that word's holes. Most lines never have any, and
/// leave the memory for them unallocated.
using Cell = layout::HostCell;

constexpr unsigned CellShift = layout::HostCells::Shift;

enum class Trap : std::uint8_t { Write, Read };
/// For each kind of trap, the holes in each line.
std::array<ByteMask *, 2> Holes{};

std::uint64_t *cellAt(Address Line) {
  return &ompxray_host_cells
              .Cells[(Line >> CellShift & ompxray_host_cells.Mask) /
                     sizeof(Cell)];
}

std::atomic_ref<std::uint64_t> slotOf(Address Line) {
  return std::atomic_ref(*cellAt(Line));
}

/// Holes and checksums are stored before the traps that they belong to.
Cell cellOf(Address Line) {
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

/// Nearly always false for the whole array of a loop, and so kept simple enough
/// to be vectorized. A trap that is set meanwhile may be missed.
bool anyCellHas(AddressRange Range, Cell Bits) {
  if (!ompxray_host_cells.Mask ||
      Range.end() >> CellShift > ompxray_host_cells.Mask ||
      Range.end() < Range.Begin)
    return false;
  const AddressRange Lines = linesOf(Range);
  std::uint64_t All = 0;
  for (const std::uint64_t Next :
       std::span(ompxray_host_cells.Cells + Lines.Begin / LineSize,
                 Lines.Size / LineSize))
    All |= Next;
  return (All & std::bit_cast<std::uint64_t>(Bits)) != 0;
}

/// As forEachLine, but it may leave out lines whose cells have none of Bits.
/// The two ends are looked at apart, since a row shares them with its halo.
template <class Visitor>
void forEachLineWith(Cell Bits, AddressRange Range, Visitor Visit) {
  const auto VisitEnd = [&](Address Line) {
    if (std::bit_cast<std::uint64_t>(cellOf(Line)) &
        std::bit_cast<std::uint64_t>(Bits))
      Visit(Line, bytesOf(Range, Line));
  };
  if (!Range.Size)
    return;
  const Address First = lineOf(Range.Begin), Last = lineOf(Range.end() - 1);
  VisitEnd(First);
  if (Last <= First)
    return;
  if (const AddressRange Middle{First + LineSize, Last - First - LineSize};
      Middle.Size && anyCellHas(Middle, Bits))
    forEachLine(Middle, Visit);
  VisitEnd(Last);
}

std::atomic_ref<ByteMask> holesOf(Address Line, Trap Kind) {
  return std::atomic_ref(
      Holes[static_cast<int>(Kind)][cellAt(Line) - ompxray_host_cells.Cells]);
}

ByteMask trapsOf(Address Line, Trap Kind) {
  const Cell Traps = cellOf(Line);
  const ByteMask Bytes =
      bytesOfWords(Kind == Trap::Read ? Traps.Reads : Traps.Writes);
  return Traps.HasHoles && Bytes
             ? Bytes & ~holesOf(Line, Kind).load(std::memory_order_relaxed)
             : Bytes;
}

/// Sets or clears the traps of Bytes, and returns those that it changed.
/// Threads may do so at one time for different bytes.
ByteMask changeAtomically(Address Line, Trap Kind, ByteMask Bytes, bool Sets) {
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
    Traps.Checksum = Traps.Reads ? Traps.Checksum : 0;
    if (Kind == Trap::Read)
      Traps.Reads = Apply(Traps.Reads);
    else
      Traps.Writes = Apply(Traps.Writes);
    Traps.HasHoles |= HasHoles;
  });
  return Changed;
}

/// Leaves the rest of the cell to other threads, and needs no atomic update.
template <class T> void storeInCell(Address Line, unsigned Byte, T Value) {
  __atomic_store_n(pointerTo<T>(addressOf(cellAt(Line)) + Byte), Value,
                   __ATOMIC_RELEASE);
}

void clearHoles(Address Line, Trap Kind, Cell Traps) {
  if (Traps.HasHoles && holesOf(Line, Kind).load(std::memory_order_relaxed))
    holesOf(Line, Kind).store(0, std::memory_order_relaxed);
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
/// Change(Address Line, ByteMask) for a line that has holes or is not whole.
template <class T> void storeInCells(AddressRange Range, T New, auto Change) {
  if (!ompxray_host_cells.Mask || !Range.Size)
    return;
  const Address First = lineOf(Range.Begin), Last = lineOf(Range.end() - 1);
  Change(First, bytesOf(Range, First));
  const auto [Cells, Mask] = ompxray_host_cells;
  for (Address Line = First + LineSize; Line < Last; Line += LineSize) {
    std::uint64_t *Own = &Cells[(Line >> CellShift & Mask) / sizeof(Cell)];
    const std::uint64_t Old = __atomic_load_n(Own, __ATOMIC_RELAXED);
    if (std::bit_cast<Cell>(Old).HasHoles) [[unlikely]]
      Change(Line, ~ByteMask{0});
    else if (static_cast<T>(Old) != New)
      __atomic_store_n(reinterpret_cast<T *>(Own), New, __ATOMIC_RELAXED);
  }
  if (Last > First)
    Change(Last, bytesOf(Range, Last));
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

constexpr std::uint32_t ChecksumModulus = (1 << 23) - 15;

constexpr auto ChecksumWeights = [] {
  std::array<std::uint32_t, LineSize / WordSize> Weights{};
  for (std::uint64_t Next = 1; std::uint32_t &Weight : Weights) {
    Weight = Next * Next * 0x9e3779b97f4a7c15U >> 41;
    Next += WordSize;
  }
  return Weights;
}();

/// Linear, so that bytes can join and leave it.
[[gnu::no_sanitize_address]] std::uint32_t checksumOf(const std::byte *Contents,
                                                      ByteMask Bytes) {
  return weightedSumOf(Contents, Bytes, ChecksumWeights) % ChecksumModulus;
}

/// Stores the bytes of New that have the size of T, from the byte First on.
template <class T> void storeBytesOf(Address Line, Cell New, unsigned First) {
  storeInCell(Line, First,
              static_cast<T>(std::bit_cast<std::uint64_t>(New) >> 8 * First));
}

/// For a line of which no other thread uses a part. Writes and Awaited are left
/// alone, and the traps come last, so that a reader finds their checksum.
void storeReadTraps(Address Line, Cell New) {
  storeBytesOf<std::uint8_t>(Line, New, Cell::ChecksumByte);
  storeBytesOf<std::uint16_t>(Line, New, Cell::ChecksumByte + 1);
  storeBytesOf<std::uint16_t>(Line, New, Cell::ReadsByte);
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
  if (!Cells || !Holes[0] || !Holes[1])
    return false;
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
}

void trapWrites(AddressRange Range) {
  populate(Range);
  storeInCells(Range, std::uint16_t{0xffff}, [](Address Line, ByteMask Bytes) {
    change(Line, Trap::Write, Bytes, true);
  });
}

void trapReads(Address Line, ByteMask Bytes, const std::byte *Contents) {
  addToChecksum(Line,
                checksumOf(Contents, change(Line, Trap::Read, Bytes, true)));
}

void trapUnwrittenBytes(AddressRange Lines, const std::byte *Contents) {
  for (Address Line = Lines.Begin; Line < Lines.end(); Line += LineSize) {
    // Contents may be the line itself. A write by another thread must show in
    // its traps, or else in the checksum.
    std::array<std::byte, LineSize> Own;
    std::memcpy(Own.data(), Contents + (Line - Lines.Begin), LineSize);
    std::atomic_thread_fence(std::memory_order_acquire);
    const Cell Old = cellOf(Line);
    const ByteMask Bytes = Old.Writes == 0xffff && !Old.Reads && !Old.HasHoles
                               ? ~ByteMask{0}
                               : writeTrapsOf(Line) & ~readTrapsOf(Line);
    if (Bytes == ~ByteMask{0}) {
      clearHoles(Line, Trap::Read, Old);
      // Neither kind of trap has a hole now.
      storeReadTraps(
          Line, {.Reads = 0xffff, .Checksum = checksumOf(Own.data(), Bytes)});
    } else if (Bytes) {
      trapReads(Line, Bytes, Own.data());
    }
  }
}

bool untrapEqualBytes(Address Line, ByteMask Bytes, const std::byte *Contents,
                      const std::byte *Other) {
  const Cell Old = cellOf(Line);
  Bytes &= trapsOf(Line, Trap::Read);
  const ByteMask Kept = Bytes & differingBytes(Contents, Other);
  if (Kept == Bytes)
    return Kept != 0;
  const std::uint32_t Dropped =
      ChecksumModulus - checksumOf(Contents, Bytes & ~Kept);
  if (Bytes != ~ByteMask{0}) {
    change(Line, Trap::Read, Bytes & ~Kept, false);
    addToChecksum(Line, Dropped);
    return Kept != 0;
  }
  const bool HasHoles = Old.HasHoles || Kept != bytesOfWords(wordsWith(Kept));
  if (HasHoles)
    holesOf(Line, Trap::Read).store(~Kept, std::memory_order_relaxed);
  storeReadTraps(Line,
                 {.Reads = wordsWith(Kept),
                  .HasHoles = HasHoles,
                  .Checksum = (Old.Checksum + Dropped) % ChecksumModulus});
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
  forEachLineWith({.Reads = 0xffff}, Range, dropChangedReads);
}

void untrapChangedReads(AddressRange Range) {
  forEachLineWith({.Reads = 0xffff}, Range, [](Address Line, ByteMask) {
    if (cellOf(Line).Reads && !isUnchanged(Line))
      change(Line, Trap::Read, ~ByteMask{0}, false);
  });
}

void await(AddressRange Range, int Delta) {
  assert(Delta == 1 || Delta == -1);
  forEachLine(Range, [Delta](Address Line, ByteMask) {
    update(Line, [Delta](Cell &Traps) { Traps.Awaited += Delta; });
  });
}

bool noteWrite(AddressRange Range) {
  bool WasTrapped = false;
  const auto Spring = [&WasTrapped](Address Line, ByteMask Bytes) {
    WasTrapped |= change(Line, Trap::Write, Bytes, false) != 0;
    if (cellOf(Line).Reads)
      untrapReads(Line, Bytes);
  };
  forEachLineWith({.Writes = 0xffff, .Reads = 0xffff}, Range, Spring);
  // Whoever sees the write must see the traps gone.
  std::atomic_thread_fence(std::memory_order_release);
  return WasTrapped;
}

bool trapsAllWrites(AddressRange Range) {
  return !anyLine(Range, [](Address Line, ByteMask Bytes) {
    return Bytes & ~trapsOf(Line, Trap::Write);
  });
}

ByteMask writeTrapsOf(Address Line) { return trapsOf(Line, Trap::Write); }
ByteMask readTrapsOf(Address Line) { return trapsOf(Line, Trap::Read); }

bool isUnchanged(Address Line) {
  return !cellOf(Line).Reads ||
         checksumOf(pointerTo<std::byte>(Line), readTrapsOf(Line)) ==
             cellOf(Line).Checksum;
}

ReadTraps readTrapsIn(AddressRange Range) {
  ReadTraps Found;
  Found.AllWords =
      (Range.end() + WordSize - 1) / WordSize - Range.Begin / WordSize;
  forEachLineWith({.Reads = 0xffff, .Awaited = 0xff}, Range,
                  [&](Address Line, ByteMask Bytes) {
                    const Cell Traps = cellOf(Line);
                    Found.IsAwaited |= Traps.Awaited != 0;
                    if (Traps.Reads)
                      Found.TrappedWords +=
                          std::popcount(wordsWith(Bytes & readTrapsOf(Line)));
                  });
  return Found;
}

Address firstReadTrapIn(AddressRange Range) {
  constexpr Address Stride = 64 * LineSize;
  for (Address Line = lineOf(Range.Begin); Line < Range.end(); Line += LineSize)
    if (Line % Stride == 0 && Line + Stride <= Range.end() &&
        !anyCellHas({Line, Stride}, {.Reads = 0xffff}))
      Line += Stride - LineSize;
    else if (const ByteMask Bytes =
                 cellOf(Line).Reads ? readTrapsOf(Line) & bytesOf(Range, Line)
                                    : 0)
      return Line + std::countr_zero(Bytes);
  return 0;
}

} // namespace ompxray::traps
