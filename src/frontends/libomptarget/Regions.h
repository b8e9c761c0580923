// Counts the program's target regions, and those that run.
#pragma once

#include "frontends/libomptarget/abi/Abi.h"

#include <string>

namespace ompxray {

void countRegionsOf(const abi::BinaryDescriptor &Binary);
/// Kernel is a linker name.
void countRegionAsRun(const std::string &Kernel);

} // namespace ompxray
