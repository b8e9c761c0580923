// Lets the library hear of host code's accesses to mapped data.
#pragma once

#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

void instrumentHost(llvm::Module &Unit, llvm::FunctionAnalysisManager &Facts);

} // namespace ompxray::pass
