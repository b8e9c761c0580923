#include "access/HostTraps.h"

#include "support/SafeRead.h"

#include <array>
#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
constinit std::uint64_t NoTraps = 0;
} // namespace

/// Until start(), every address has the one empty cell.
extern "C" {
[[gnu::visibility("default")]] constinit struct {
  std::uint64_t *Cells;
  std::uint64_t Mask;
} ompxray_host_cells{&NoTraps, 0}; // NOLINT(readability-identifier-naming)
}

namespace ompxray::access::traps {
namespace {

struct Cell {
  std::uint64_t Writes : 16, Reads : 16, Awaited : 8;
  /// Of the words in Reads.
  std::uint64_t Checksum : 24;
};
static_assert(sizeof(Cell) == 8);

constexpr std::uint64_t ShadowSize = (std::uint64_t{1} << 47) / 8;

std::atomic_ref<std::uint64_t> slotOf(Address Line) {
  return std::atomic_ref(
      ompxray_host_cells.Cells[(Line / 8 & ompxray_host_cells.Mask) / 8]);
}

Cell cellOf(Address Line) {
  return std::bit_cast<Cell>(slotOf(Line).load(std::memory_order_relaxed));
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
                                   std::memory_order_relaxed))
      return;
  }
}

/// Nearly always false for the whole array of a loop, and so kept simple enough
/// to be vectorized. A trap that is set meanwhile may be missed.
bool anyCellHas(AddressRange Range, Cell Bits) {
  if (!ompxray_host_cells.Mask || Range.end() / 8 >= ShadowSize ||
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
  const Address First = lineOf(Range.Begin) + LineSize,
                Last = lineOf(Range.end());
  if (First >= Last || anyCellHas({First, Last - First}, Bits))
    return forEachLine(Range, Visit);
  forEachLine({Range.Begin, First - Range.Begin}, Visit);
  forEachLine({Last, Range.end() - Last}, Visit);
}

/// A sum, so that words can join and leave it.
std::uint32_t checksumOf(const std::byte *Contents, std::uint32_t Words) {
  std::uint32_t Sum = 0;
  forEachWord(0, Words, [&](Address Offset) {
    std::uint32_t Word = 0;
    std::memcpy(&Word, Contents + Offset, sizeof Word);
    const std::uint64_t Mixed = (Word + (Offset << 32)) * 0x9e3779b97f4a7c15U;
    Sum += (Mixed ^ Mixed >> 29) * 0x9e3779b97f4a7c15U >> 40;
  });
  return Sum % (1 << 24);
}

/// Before the program writes Words.
void dropReads(Cell &Traps, Address Line, std::uint32_t Words) {
  Words &= Traps.Reads;
  Traps.Reads &= ~Words;
  if (Traps.Reads)
    Traps.Checksum -= checksumOf(pointerTo<std::byte>(Line), Words);
  else
    Traps.Checksum = 0;
}

/// For words that may have changed already, in memory that may be gone.
void dropChangedReads(Cell &Traps, Address Line, std::uint32_t Words) {
  if (!(Traps.Reads & Words))
    return;
  Traps.Reads &= ~Words;
  std::array<std::byte, LineSize> Contents{};
  if (Traps.Reads && !safeRead(Line, Contents))
    Traps.Reads = 0;
  Traps.Checksum = checksumOf(Contents.data(), Traps.Reads);
}

} // namespace

// The system call, since we wrap mmap.
bool start() {
  void *Cells =
      pointerTo(syscall(SYS_mmap, nullptr, ShadowSize, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (Cells == MAP_FAILED)
    return false;
  madvise(Cells, ShadowSize, MADV_DONTDUMP);
  ompxray_host_cells.Cells = static_cast<std::uint64_t *>(Cells);
  ompxray_host_cells.Mask = ShadowSize - sizeof(Cell);
  return true;
}

void agree(AddressRange Range) {
  forEachLine(Range, [](Address Line, std::uint32_t Words) {
    update(Line, [=](Cell &Traps) {
      Traps.Writes |= Words;
      dropChangedReads(Traps, Line, Words);
    });
  });
}

void trapWrites(AddressRange Range) {
  forEachLine(Range, [](Address Line, std::uint32_t Words) {
    update(Line, [=](Cell &Traps) { Traps.Writes |= Words; });
  });
}

void trapReads(Address Line, std::uint32_t Words, const std::byte *Contents) {
  update(Line, [=](Cell &Traps) {
    Traps.Checksum += checksumOf(Contents, Words & ~Traps.Reads);
    Traps.Reads |= Words;
  });
}

void untrapWrites(AddressRange Range) {
  forEachLine(Range, [](Address Line, std::uint32_t Words) {
    update(Line, [=](Cell &Traps) { Traps.Writes &= ~Words; });
  });
}

void untrapReads(Address Line, std::uint32_t Words) {
  update(Line, [=](Cell &Traps) { dropReads(Traps, Line, Words); });
}

void untrapReads(AddressRange Range) {
  forEachLine(Range, [](Address Line, std::uint32_t Words) {
    update(Line, [=](Cell &Traps) { dropChangedReads(Traps, Line, Words); });
  });
}

void await(AddressRange Range, int Delta) {
  forEachLine(Range, [Delta](Address Line, std::uint32_t) {
    update(Line, [Delta](Cell &Traps) { Traps.Awaited += Delta; });
  });
}

bool noteWrite(AddressRange Range) {
  bool WasTrapped = false;
  const auto Spring = [&WasTrapped](Address Line, std::uint32_t Words) {
    update(Line, [&](Cell &Traps) {
      WasTrapped |= (Traps.Writes & Words) != 0;
      Traps.Writes &= ~Words;
      dropReads(Traps, Line, Words);
    });
  };
  forEachLineWith({.Writes = 0xffff, .Reads = 0xffff}, Range, Spring);
  return WasTrapped;
}

std::uint32_t writeTrapsOf(Address Line) { return cellOf(Line).Writes; }

std::uint32_t readTrapsOf(Address Line) { return cellOf(Line).Reads; }

bool isUnchanged(Address Line) {
  const Cell Traps = cellOf(Line);
  return checksumOf(pointerTo<std::byte>(Line), Traps.Reads) == Traps.Checksum;
}

ReadTraps readTrapsIn(AddressRange Range) {
  ReadTraps Found;
  Found.AllWords =
      (Range.end() + WordSize - 1) / WordSize - Range.Begin / WordSize;
  forEachLineWith({.Reads = 0xffff, .Awaited = 0xff}, Range,
                  [&](Address Line, std::uint32_t Words) {
                    const Cell Traps = cellOf(Line);
                    Found.IsAwaited |= Traps.Awaited != 0;
                    if (Traps.Reads)
                      Found.TrappedWords +=
                          std::popcount<std::uint32_t>(Words & Traps.Reads);
                  });
  return Found;
}

Address firstReadTrapIn(AddressRange Range) {
  for (Address Line = lineOf(Range.Begin); Line < Range.end();
       Line += LineSize) {
    const AddressRange Part = Range.intersection({Line, LineSize});
    if (const std::uint32_t Words =
            readTrapsOf(Line) & layout::wordsOf(Part.Begin, Part.Size))
      return std::max(Range.Begin, Line + std::countr_zero(Words) * WordSize);
  }
  return 0;
}

} // namespace ompxray::access::traps
