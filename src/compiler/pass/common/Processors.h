// The processors that the pass knows.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

namespace ompxray::pass {

/// Whether the unit is for the host, or for the CPU device. Only x86 is known.
inline bool isForCpu(const llvm::Module &Unit) {
  return llvm::Triple(Unit.getTargetTriple()).isX86();
}

} // namespace ompxray::pass
