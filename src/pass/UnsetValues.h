// Follows a value that may be uninitialized from its load to its uses.
//
// Copying one is legal, and the optimizer computes with values before it knows
// that they are wanted. So a value is used only when it, or a result of it,
// decides a branch or an address, is passed as a number, or is a computed value
// that gets stored.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// Whether the value is certain to be used, so that its load can be blamed.
bool isCertainlyUsed(const llvm::LoadInst &Load,
                     const llvm::PostDominatorTree &After);

/// Whether anything but a copy can become of it.
bool mayBeUsed(const llvm::LoadInst &Load);

/// Loads, each with its token as layout::unsetToken describes.
using Tokens = llvm::MapVector<llvm::Value *, llvm::Value *>;

struct TokenUse {
  llvm::Instruction *By;
  llvm::Value *Token;
  /// It is a store of the value as it was loaded.
  bool IsCopy;
};

/// Adds the code that passes the tokens on, and returns where to check them.
std::vector<TokenUse> followToUses(Tokens Known);

} // namespace ompxray::pass
