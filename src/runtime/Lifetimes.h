// Follows the life of the host data behind mappings, and reports its end.
#pragma once

#include "model/MapItem.h"

namespace ompxray {

/// The program is about to free Freed, all or part of a watched heap object, by
/// the routine Deallocator, which returns to Caller. Safe in any context: it
/// does nothing if the thread was interrupted inside ompxray.
void hostMemoryFreed(AddressRange Freed, const char *Deallocator,
                     Address Caller) noexcept;

/// Call it when a data directive has made its mappings.
void watchStackMappings(const DirectiveItems &Directive);

/// Reports the mapped local variables whose functions have returned.
/// StackPointer is the calling thread's.
void reportReturnedFrames(Address StackPointer);

/// Reports what is still mapped on a device that is about to go away.
void reportLeaks(int DeviceOrAll);

} // namespace ompxray
