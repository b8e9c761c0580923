// Tells the program's constants from the data that it can write.
#pragma once

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "support/SafeRead.h"

namespace ompxray {

/// A constant lies in a loaded file, which spares most other data a system
/// call.
inline bool isConstant(Address Host) {
  return !TheHostHeap.startingAt(Host) && findLoadedSegment(Host) &&
         isReadOnly(Host);
}

} // namespace ompxray
