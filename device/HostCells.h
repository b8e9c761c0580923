// The cell that rebuilt host code tests before it reads or writes a line. The
// pass and the library both take its layout from here.
#pragma once

#include "Layout.h"

namespace ompxray::layout {

/// One for each line of the host's address space. A trap covers one word.
///
///   byte    0    1    2    3      4      5            6    7
///   bit     0     15 16     31 32     39 40  41  42             63
///          | Writes |  Reads  | Awaited | H | S |    Checksum     |
///          '--- before a write
///                   '--- before a read
///
/// Rebuilt code calls the library if the bytes that it tests are not all 0.
struct HostCell {
  uint64_t Writes : 16, Reads : 16;
  /// How many tasks or guards want to hear of each read of the line.
  uint64_t Awaited : 8;
  /// H: some trap leaves out bytes of its word.
  uint64_t HasHoles : 1;
  // Without read traps, the rest means nothing.
  /// S: the whole line has them, since a kernel may have written some of it.
  uint64_t IsSuspect : 1;
  /// Of the bytes that have them.
  uint64_t Checksum : 22;

  /// The first byte of each field. The last three fields go together.
  static constexpr unsigned WritesByte = 0, ReadsByte = 2, AwaitedByte = 4,
                            ChecksumByte = 5;
};
static_assert(sizeof(HostCell) == 8 && LineSize / WordSize == 16);

/// Some adjacent bytes of a cell.
struct CellBytes {
  unsigned First, End;

  /// Once the byte First has been moved to the bottom.
  constexpr uint64_t mask() const {
    return (uint64_t{1} << 8 * (End - First)) - 1;
  }
};
inline constexpr CellBytes TestedBeforeWrite{HostCell::WritesByte,
                                             HostCell::AwaitedByte},
    TestedBeforeRead{HostCell::ReadsByte, HostCell::ChecksumByte},
    TestedBeforeBoth{HostCell::WritesByte, HostCell::ChecksumByte};

/// The library exports one. The cell of the address A is at
/// Cells + (A >> Shift & Mask).
struct HostCells {
  static constexpr unsigned Shift = 3;
  uint64_t Cells, Mask;
};
static_assert(LineSize >> HostCells::Shift == sizeof(HostCell));

} // namespace ompxray::layout
