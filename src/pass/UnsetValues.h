// Follows a value that may be uninitialized from its load to its uses, since
// merely copying one is legal.
#pragma once

#include "DeviceRuntime.h"
#include "Sources.h"

#include <llvm/ADT/MapVector.h>

namespace ompxray::pass {

/// Whether the value is certain to be used soon, so that its load can be
/// blamed.
bool isUsedAtOnce(const llvm::LoadInst &Load);

/// Loads, each with the token that its check gave.
using Tokens = llvm::MapVector<llvm::Value *, llvm::Value *>;

/// Passes the tokens on through selects and phis, and checks them at each use
/// and store.
void followToUses(Tokens Known, DeviceRuntime &Runtime, SourceTable &Sources);

} // namespace ompxray::pass
