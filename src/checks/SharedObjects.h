// With unified shared memory nothing is mapped, so the host's own objects stand
// in for sections.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

struct SharedObject {
  /// As if the launch had mapped it to its own address. One that is freed has a
  /// single byte.
  Allocation AsMapping;
  HostObjectKind Kind = HostObjectKind::Heap;
  bool IsFreed = false;
};

/// Those that a kernel's arguments name, or point to the start of.
std::vector<SharedObject> sharedObjectsOf(CheckContext &Ctx, const Launch &L);

/// The object of the program's heap around Inside, or the freed one that began
/// there. It has no name. Kernels can call this.
std::optional<SharedObject> sharedHeapObjectAt(Address Inside);

} // namespace ompxray
