// Estimates how many of a GPU's registers a function cannot do without.
#pragma once

#include <llvm/IR/Function.h>

namespace ompxray::pass {

/// The most 32-bit words that its own values hold at one time.
unsigned registersNeededBy(const llvm::Function &Code);

} // namespace ompxray::pass
