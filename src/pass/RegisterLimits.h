// Keeps the checks from taking an NVIDIA GPU's registers, and with them the
// number of threads that it can run at a time.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Kernels that are short and call nothing, and so are bound by memory.
std::vector<llvm::Function *> smallKernelsOf(llvm::Module &Unit);

/// Checks are the functions that instrumentation has added.
void limitRegisters(llvm::Module &Unit, llvm::ArrayRef<llvm::Function *> Checks,
                    llvm::ArrayRef<llvm::Function *> SmallKernels);

} // namespace ompxray::pass
