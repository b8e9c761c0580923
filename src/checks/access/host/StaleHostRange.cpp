#include "checks/access/host/StaleHostRange.h"

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"
#include "symbols/ThreadStacks.h"

namespace ompxray::access {

std::optional<StackFrame> watchFrameAround(Address Inside) {
  if (!thisThreadsStack().contains(Inside))
    return std::nullopt;
  ompxray_unset_active = true;
  return frameHolding(Inside);
}

StaleHostRange oldValuesIn(AddressRange Host, const TrackedSection &Section,
                           const HostRead &Read) {
  StaleHostRange Old{Host, Read, watchFrameAround(Host.Begin)};
  const bool IsOnHeap = !Old.Frame && TheHostHeap.watchObjectAround(Host.Begin);
  Old.IsTrusted = !Section.hasEscaped() &&
                  Section.EscapedFrom == TrackedSection::NotEscaped &&
                  (Old.Frame || IsOnHeap || findLoadedSegment(Host.Begin));
  return Old;
}

} // namespace ompxray::access
