// Which host accesses rebuilt code must tell us of: a cell for each line of the
// address space, laid out as device/HostCells.h says.
//
// A write trap marks a byte that the host has not written since it was last
// compared with its device copy. A read trap marks one whose host value is bad.
//
// A function that looks at the read traps of a suspect line, or changes a part
// of them, confirms it first (SuspectLines.h). All else is lock-free, and sets
// no trap until start() has succeeded.
#pragma once

#include "model/Lines.h"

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

/// Call it before the write. Returns whether it sprang a write trap.
bool noteWrite(AddressRange Range);

bool isAwaited(Address Inside);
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
