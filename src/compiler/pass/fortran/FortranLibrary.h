// What the routines of flang's runtime library do with their arguments. Array
// syntax, intrinsics and I/O call them, and they are not rebuilt.
#pragma once

#include "Descriptor.h"

#include <llvm/IR/InstrTypes.h>

#include <vector>

namespace ompxray::pass {

struct ArrayArgument {
  /// The descriptor may be null at run time, and is then to be ignored.
  llvm::Value *Descriptor;
  fortran::ArrayUse Use;
};

/// Reads come before writes. It may add instructions in front of Call.
std::vector<ArrayArgument> arrayArgumentsOf(llvm::CallBase &Call);

} // namespace ompxray::pass
