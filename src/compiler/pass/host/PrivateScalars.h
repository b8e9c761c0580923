// Finds the scalars that a kernel gets by value, and then assigns.
#pragma once

#include "compiler/pass/common/Sources.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace ompxray::pass {

struct Assignment {
  llvm::StringRef Kernel, Variable;
  /// The first that assigns it.
  const llvm::Instruction *By;
  /// That is the end of a reduction, on a construct inside the region.
  bool IsReduced = false;
};

/// Passing loads the scalar for a launch.
void announcePrivateScalar(llvm::LoadInst &Passing, const Assignment &Assigned,
                           SourceTable &Sources);

// Call these before the optimizer has run. They read the host's copy of each
// region, which is the same code.

/// Leaves out the copies that the program asked for, and removes the calls with
/// which the clang plugin marks those.
std::vector<Assignment> takeImplicitAssignments(llvm::Module &Unit);

/// Has each launch give the library the addresses of such scalars, so that it
/// can see the host read them afterwards.
void announcePrivateScalars(llvm::Module &Unit);

} // namespace ompxray::pass
