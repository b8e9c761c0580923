// The memory that the program got from CUDA or HIP, and what it lately freed.
#pragma once

#include "model/DeviceBackend.h"
#include "model/Site.h"
#include "support/RangeMap.h"
#include "support/RecentRanges.h"

namespace ompxray {

struct NativeAllocation {
  AddressRange Range;
  MemoryKind Kind = MemoryKind::Device;
  Vendor Api = Vendor::None;
  int Ordinal = 0;
  /// From a stream-ordered pool, which keeps memory that is freed.
  bool Pooled = false;
  /// For registered host memory that kernels reach only at another address.
  Address OnDevice = 0;
  const Site *AllocatedAt = nullptr;
  const Site *FreedAt = nullptr;
};

/// Not synchronized. Returned pointers last until the next change.
class NativeAllocations {
public:
  /// Replaces what it overlaps, whose end must have gone unseen.
  void add(const NativeAllocation &New);
  /// Ends the allocations that start in Range; false if there are none.
  bool release(AddressRange Range, const Site *At);

  /// The live allocation that holds Inside.
  const NativeAllocation *find(Address Inside) const {
    return Live.find(Inside);
  }
  const NativeAllocation *findFreed(Address Inside) const {
    return Freed.find(Inside);
  }

private:
  RangeMap<NativeAllocation> Live;
  RecentRanges<NativeAllocation, 1024> Freed;
};

} // namespace ompxray
