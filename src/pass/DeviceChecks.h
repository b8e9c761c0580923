// Puts checks into the code that runs on a device.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

void instrumentDevice(llvm::Module &Unit);

} // namespace ompxray::pass
