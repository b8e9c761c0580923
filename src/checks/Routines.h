// Judges the arguments of OpenMP's device memory routines.
#pragma once

#include "checks/CheckContext.h"
#include "model/Diagnostic.h"

namespace ompxray {

/// One side of a copy. A device number that no device has means the host.
struct CopyEnd {
  Address Pointer = 0;
  std::uint64_t Offset = 0;
  int DeviceNumber = 0;
};

std::optional<LazyFinding> judgeFree(CheckContext &Ctx, const Site &Where,
                                     Address Pointer, int DeviceNumber);

std::optional<LazyFinding> judgeCopy(CheckContext &Ctx, const Site &Where,
                                     CopyEnd Destination, CopyEnd Source,
                                     std::uint64_t Size);

} // namespace ompxray
