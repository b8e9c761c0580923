// What front ends offer to the rest of the library. Each is defined in the
// folder named, and reached through this header, so that no front end includes
// another.
#pragma once

#include "model/DeviceMemory.h"
#include "model/MemoryOracle.h"

#include <memory>

namespace ompxray {

struct Activity;

/// access: reports what a dying kernel had logged; false if that is nothing.
bool reportLoggedAccesses(const Activity &Blamed);
/// access: whether any file of the program was compiled by ompxray-cc.
bool hasRebuiltCode();
/// access: host memory that has been mapped is about to be freed.
void forgetHostData(AddressRange Freed);

/// cuda: these never load or initialize the driver. The objects are null
/// without it, and use the context that is current now.
std::optional<int> currentCudaDevice();
std::unique_ptr<MemoryOracle> makeCudaOracle(int Ordinal);
std::unique_ptr<DeviceMemory> makeCudaMemory();
/// cuda: asks the driver, if it has not started yet, to call us when it does.
void requestCudaInjection();
/// cuda: empty unless the program has started the driver without us.
std::string whyCudaWasMissed();

/// hip: these call HIP only once the program has.
std::optional<int> currentHipDevice();
std::unique_ptr<MemoryOracle> makeHipOracle(int Ordinal);

/// host: null while host objects are followed.
const char *whyHostObjectsAreOff();

/// omp: the calling thread's default device.
int defaultDevice();

/// omp: stands for the OpenMP task that the calling thread runs; may be null.
const void *currentTask();

/// omp: adds the declare target globals of images that were loaded outside any
/// construct. Call it with no lock held, ours or the runtime's.
void refreshGlobals();

} // namespace ompxray
