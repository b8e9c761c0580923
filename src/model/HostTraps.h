// Which host accesses rebuilt code must tell us of: a cell for each line of the
// address space, laid out as device/HostCells.h says.
//
// A write trap marks a byte that the host has not written since it was last
// compared with its device copy. A read trap marks one whose host value is bad.
//
// A suspect line has read traps on all its bytes, because a kernel has written
// nearby. Only the device knows which of them are bad, so it is asked before a
// function below looks at those traps or changes a part of them. A line that is
// overwritten, or never used, thus costs no transfer.
//
// All else is lock-free, and sets no trap until start() has succeeded.
#pragma once

#include "model/Lines.h"

/// As layout::HostCells. Until start(), every address has the one empty cell.
struct OmpxrayHostCells {
  std::uint64_t *Cells;
  std::uint64_t Mask;
};
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] OmpxrayHostCells ompxray_host_cells;

namespace ompxray::traps {

/// False if the address space for the cells cannot be had.
bool start();

/// The host and the device agree about Range: traps writes, and no reads.
void agree(AddressRange Range);
void trapWrites(AddressRange Range);
/// Contents is a copy of the line, by which isUnchanged() later sees a write
/// by code that was not rebuilt.
void trapReads(Address Line, ByteMask Bytes, const std::byte *Contents);
void untrapWrites(AddressRange Range);
void untrapReads(AddressRange Range);
/// For a line that is readable, and has not changed.
void untrapReads(Address Line, ByteMask Bytes);
/// Leaves read traps on those of Bytes in which Other differs from Contents, a
/// copy of the line. False if that is none.
bool untrapEqualBytes(Address Line, ByteMask Bytes, const std::byte *Contents,
                      const std::byte *Other);
/// For bytes that may have changed already, in memory that may be gone.
void dropChangedReads(Address Line, ByteMask Bytes);
/// Drops those whose bytes have changed unseen, but for suspect lines. The
/// range must be readable.
void untrapChangedReads(AddressRange Range);
/// Delta is 1 or -1. Reads of a line are trapped while any task awaits it.
void await(AddressRange Range, int Delta);

/// Makes whole lines suspect, with Contents as for trapReads(). Returns the
/// hull of those that it leaves out: lines that the host has written, and
/// unless CoversTraps is set, those that have read traps.
AddressRange suspect(AddressRange Lines, const std::byte *Contents,
                     bool CoversTraps);
/// Those that a suspect line had before, or all that another line has.
ByteMask sureReadTrapsOf(Address Line);
/// Of the lines around a range. Some includes the case that they merely have
/// read traps.
enum class Suspicion : std::uint8_t { None, Some, All };
Suspicion suspicionOn(AddressRange Range);
/// Ask(Lines) is to call keepOnly() for each suspect one of these lines, which
/// are an aligned block. One that it leaves out loses its read traps.
void setConfirmer(void (*Ask)(AddressRange Lines));
inline constexpr Address ConfirmedAtOnce = 64 << 10;
/// Contents is needed only if some bytes are bad and others not.
void keepOnly(Address Line, ByteMask Bad, const std::byte *Contents);
/// Leaves no suspect line.
void confirm(AddressRange Range);

/// Call it before the write. Returns whether it sprang a write trap.
bool noteWrite(AddressRange Range);

bool trapsAllWrites(AddressRange Range);
ByteMask writeTrapsOf(Address Line);
ByteMask readTrapsOf(Address Line);
/// Whether the bytes with read traps still hold what they held then.
bool isUnchanged(Address Line);

struct ReadTraps {
  /// A word counts as trapped if any of its bytes is.
  std::uint64_t TrappedWords = 0, AllWords = 0;
  bool IsAwaited = false;
};
ReadTraps readTrapsIn(AddressRange Range);
/// False only if no read of Range, or with Writes no access, would spring a
/// trap. It is quick when asked again.
bool mayHaveAny(AddressRange Range, bool Writes);
/// False until the first trap is set.
bool haveBeenSet();
/// 0 if there is none.
Address firstReadTrapIn(AddressRange Range);

} // namespace ompxray::traps
