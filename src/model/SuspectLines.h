// A suspect line has read traps on all its bytes, because a kernel has written
// nearby. Only the device knows which of them are bad, so it is asked when the
// host first needs to know. A line that is overwritten, or never used, thus
// costs no transfer.
#pragma once

#include "model/Lines.h"

namespace ompxray::traps {

/// Makes whole lines suspect, of which Contents is a copy. Returns the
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
void confirmLine(Address Line);

} // namespace ompxray::traps
