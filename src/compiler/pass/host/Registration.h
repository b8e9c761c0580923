// Makes a host file tell the library which of its kernels were rebuilt.
#pragma once

#include "compiler/pass/host/PrivateScalars.h"

namespace ompxray::pass {

/// Before optimization, which would remove the assignments that it lists.
void addRegistration(llvm::Module &Unit, llvm::ArrayRef<Assignment> Assigned);

} // namespace ompxray::pass
