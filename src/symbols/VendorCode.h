// Tells CUDA's and HIP's own code from the program's, in a call stack.
#pragma once

#include "model/Site.h"

namespace ompxray {

/// In a vendor's driver or runtime, or in ompxray.
bool isInVendorRuntime(Address Code);

/// In a library such as cuBLAS or rocFFT.
bool isInVendorLibrary(Address Code);

/// The static runtime, its headers, or a stub that the compiler wrote.
bool isVendorGlue(const Place &Call);

} // namespace ompxray
