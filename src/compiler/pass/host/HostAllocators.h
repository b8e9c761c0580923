// Tells the library which memory the host has from OpenMP's allocators. libomp
// carves that from the pools that also serve kernels on the CPU device.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

void announceHostAllocations(llvm::Module &Unit);

} // namespace ompxray::pass
