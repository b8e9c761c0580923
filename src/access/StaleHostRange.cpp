#include "access/StaleHostRange.h"

#include "model/HostHeap.h"
#include "runtime/Activity.h"
#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"

namespace ompxray::access {

StaleHostRange oldValuesIn(AddressRange Host, const TrackedSection &Section,
                           const HostRead &Read) {
  StaleHostRange Old{Host, Read};
  if (registerThisThread().contains(Host.Begin))
    Old.Frame = frameHolding(Host.Begin);
  const auto Object =
      Old.Frame ? std::nullopt : TheHostHeap.containing(Host.Begin);
  if (Object)
    TheHostHeap.watch(Object->Range.Begin);
  Old.IsTrusted = !Section.HasEscaped &&
                  Section.EscapedFrom == TrackedSection::NotEscaped &&
                  (Old.Frame || Object || findLoadedSegment(Host.Begin));
  return Old;
}

} // namespace ompxray::access
