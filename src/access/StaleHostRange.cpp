#include "access/StaleHostRange.h"

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"
#include "symbols/ThreadStacks.h"

namespace ompxray::access {

StaleHostRange oldValuesIn(AddressRange Host, const TrackedSection &Section,
                           const HostRead &Read) {
  StaleHostRange Old{Host, Read};
  if (thisThreadsStack().contains(Host.Begin))
    Old.Frame = frameHolding(Host.Begin);
  const bool IsOnHeap = !Old.Frame && TheHostHeap.watchObjectAround(Host.Begin);
  Old.IsTrusted = !Section.HasEscaped &&
                  Section.EscapedFrom == TrackedSection::NotEscaped &&
                  (Old.Frame || IsOnHeap || findLoadedSegment(Host.Begin));
  return Old;
}

} // namespace ompxray::access
