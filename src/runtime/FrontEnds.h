// What front ends offer to the rest of the library. Each is defined in the
// folder named, and reached through this header, so that no front end includes
// another.
#pragma once

#include "model/MemoryOracle.h"

#include <memory>

namespace ompxray {

/// cuda: the oracle for the GPU whose context is current on this thread. Null
/// if the program has not loaded the driver; we never load or initialize it.
std::unique_ptr<MemoryOracle> makeCudaOracle();

/// host: null while host objects are followed.
const char *whyHostObjectsAreOff();

/// omp: the calling thread's default device.
int defaultDevice();

/// omp: adds the declare target globals of images that were loaded outside any
/// construct. Call it with no lock held, ours or the runtime's.
void refreshGlobals();

} // namespace ompxray
