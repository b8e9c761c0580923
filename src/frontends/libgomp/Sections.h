// Runs an update of a Fortran array section that is not contiguous as one
// update for each of its contiguous runs.
#pragma once

#include "Descriptor.h"
#include "frontends/libgomp/Abi.h"
#include "support/FunctionRef.h"

namespace ompxray::gomp {

/// For the next update of the calling thread.
void announceSection(const fortran::Descriptor &Section);

/// Calls Update once if no such section has been announced. Each call gets as
/// many items as are given; those that it has no part in are null.
void forEachPartOfUpdate(const MapArrays &Given,
                         FunctionRef<void(const MapArrays &)> Update);

} // namespace ompxray::gomp
