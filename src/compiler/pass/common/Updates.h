// Recognizes a store whose value is computed from the old one, as in x += y.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

namespace ompxray::pass {

/// The reduction identifier of the update, such as "+" or "max", or "" if it
/// has none. Empty if the store is no update.
std::optional<llvm::StringRef> updateOperatorOf(const llvm::StoreInst &Store);

/// The same if all that the function does with the variable is such updates, so
/// that a reduction clause gives the same result; or else "".
llvm::StringRef reductionOperatorOf(const llvm::StoreInst &Store);

} // namespace ompxray::pass
