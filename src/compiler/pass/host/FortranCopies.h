// Finds the results that flang's kernels leave in copies of a variable.
#pragma once

#include "compiler/pass/fortran/HostRegions.h"
#include "compiler/pass/host/PrivateScalars.h"

namespace ompxray::pass {

/// As announcePrivateScalars(). Returns the scalars that the kernel assigns.
std::vector<Assignment> announceByValueScalars(const HostRegion &Region);

/// After the launch, tells the library of each private copy that the kernel
/// assigns and never reads.
void announcePrivateResults(const HostRegion &Region);

} // namespace ompxray::pass
