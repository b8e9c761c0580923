// Lets LLVM 23's CPU device start flang's kernels.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// LLVM 23's CPU device passes a list of the arguments' addresses. clang's
/// kernels expect one, but flang's still take the arguments themselves.
void adaptCpuKernelEntries(llvm::Module &Unit);

} // namespace ompxray::pass
