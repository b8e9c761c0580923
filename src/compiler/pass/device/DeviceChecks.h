// Puts checks into the code that runs on a device.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

void instrumentDevice(llvm::Module &Unit, llvm::FunctionAnalysisManager &Facts);

} // namespace ompxray::pass
