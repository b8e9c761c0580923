// The processors that the pass knows.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

namespace ompxray::pass {

/// Whether the unit is for the host, or for the CPU device.
inline bool isForCpu(const llvm::Module &Unit) {
  const llvm::Triple Target(Unit.getTargetTriple());
  return Target.getArch() == llvm::Triple::x86_64 ||
         Target.getArch() == llvm::Triple::aarch64;
}

inline bool isForNvidia(const llvm::Module &Unit) {
  return llvm::Triple(Unit.getTargetTriple()).isNVPTX();
}

inline bool isForGpu(const llvm::Module &Unit) {
  const llvm::Triple Target(Unit.getTargetTriple());
  return Target.getArch() == llvm::Triple::nvptx64 || Target.isAMDGCN();
}

} // namespace ompxray::pass
