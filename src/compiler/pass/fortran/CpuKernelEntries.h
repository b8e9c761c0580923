// Lets the CPU device start flang's kernels, which are made for a GPU.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// A GPU starts such a kernel once for each team, so here its entry forks them.
/// And LLVM 23's CPU device passes a list of the arguments' addresses, while
/// flang's kernels still take the arguments themselves.
void adaptCpuKernelEntries(llvm::Module &Unit);

} // namespace ompxray::pass
