// Gives each run of loads in a kernel a second version without checks, behind
// one test of all their addresses. A GPU can then have them all under way at
// once. That version runs only if the checks would have found nothing.
#pragma once

#include "compiler/pass/sections/DeviceRuntime.h"

namespace ompxray::pass {

struct CheckedLoad {
  /// Of __ompxray_check, not yet inlined. All from there to Load serves it.
  llvm::CallInst *Check;
  llvm::LoadInst *Load;
};

/// After all checks are in place. Loads are in program order within a block.
void versionLoads(llvm::ArrayRef<CheckedLoad> Loads, DeviceRuntime &Runtime);

} // namespace ompxray::pass
