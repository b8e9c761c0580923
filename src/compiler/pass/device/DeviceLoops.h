// Gives a kernel's simple loops a second version, in which one check before the
// loop stands for all those of an array, and the values from outside are set.
// That version can be unrolled and vectorized. It
// runs only if the checks would have found nothing.
#pragma once

#include "compiler/pass/sections/DeviceRuntime.h"
#include "compiler/pass/unset/UnsetFlow.h"

#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

struct SweepCheck {
  /// The call's first argument is still to be set to the section of Base.
  llvm::CallInst *Call;
  llvm::Value *Base;
};

/// Before the other checks are planned. operationsOf() leaves out the accesses
/// that the results stand for.
std::vector<SweepCheck> versionLoops(llvm::Function &Code,
                                     llvm::FunctionAnalysisManager &Facts,
                                     DeviceRuntime &Runtime,
                                     UnsetRuntime &Notes);

} // namespace ompxray::pass
