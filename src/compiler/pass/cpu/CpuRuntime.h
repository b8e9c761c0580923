// Fits a unit of a CPU image to the runtime in device/cpu.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization, and before the twins are made.
void prepareForCpuRuntime(llvm::Module &Unit);

} // namespace ompxray::pass
