// Finds the scalars that a kernel gets by value, and then assigns.
#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace ompxray::pass {

struct Assignment {
  llvm::StringRef Kernel, Variable;
  /// The first that assigns it.
  const llvm::Instruction *By;
};

// Call these before the optimizer has run. They read the host's copy of each
// region, which is the same code.

/// Leaves out the copies that the program asked for, and removes the calls with
/// which the clang plugin marks those.
std::vector<Assignment> takeImplicitAssignments(llvm::Module &Unit);

/// Has each launch give the library the addresses of such scalars, so that it
/// can see the host read them afterwards.
void announcePrivateScalars(llvm::Module &Unit);

} // namespace ompxray::pass
